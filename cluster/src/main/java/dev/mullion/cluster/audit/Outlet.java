package dev.mullion.cluster.audit;

import java.util.Locale;

/**
 * One sink of the job.
 *
 * @param from a step, {@code late} or {@code rejected}
 */
public record Outlet(String from, Medium medium) {
  /** A kind of sink, with its delivery. */
  public enum Medium {
    TOPIC,
    TOPIC_ONCE,
    TABLE,
    FILES,
    FILES_ONCE,
    HTTP;

    boolean isExactlyOnce() {
      return this == TOPIC_ONCE || this == FILES_ONCE;
    }
  }

  /** The name of its topic, table, folder or URL path. */
  public String name() {
    return from + "_" + medium.name().toLowerCase(Locale.ROOT);
  }
}
