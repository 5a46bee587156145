package dev.mullion.sink;

import dev.mullion.transforms.event.Position;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Makes each result's {@code result_id}. Workers call it. */
public interface ResultIds extends Serializable {
  /**
   * The session that a result is of.
   *
   * @param key text that is the same for all sessions of one step and key
   * @param start epoch milliseconds, inclusive
   * @param end epoch milliseconds, exclusive
   */
  record Session(String key, long start, long end) {}

  /** The id of the result at {@code position}: the same for all its panes, and after a restart. */
  String of(Position position);

  /**
   * The id that this command gave the result while ids were made of origins alone, or null if that
   * is still its id. Another event may have had it too, such as the same line of an earlier file.
   */
  default @Nullable String formerOf(Position position) {
    return null;
  }

  /** The session of the result at {@code position}, in a feed of {@link Feed#sessions}. */
  Session sessionOf(Position position);
}
