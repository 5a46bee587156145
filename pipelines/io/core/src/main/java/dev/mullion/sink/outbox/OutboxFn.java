package dev.mullion.sink.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.commons.lang3.StringUtils;

/**
 * Marks where a runner keeps a sink's staged blocks, and publishes them. Savepoints hold this
 * class's name, as part of its transform's.
 */
public final class OutboxFn extends DoFn<Object, Void> {
  private static final int LONGEST_SHOWN_NAME = 40;

  private final String sink;
  private final Outlet outlet;
  private final boolean exactlyOnce;

  /** Unless {@code exactlyOnce}, the input is ignored and only restored blocks are published. */
  public OutboxFn(String sink, Outlet outlet, boolean exactlyOnce) {
    this.sink = sink;
    this.outlet = outlet;
    this.exactlyOnce = exactlyOnce;
  }

  public String sink() {
    return sink;
  }

  public Outlet outlet() {
    return outlet;
  }

  public boolean isExactlyOnce() {
    return exactlyOnce;
  }

  /** The {@link Parcel#lane} of one worker. */
  public String lane(String run, int worker) {
    return run + "-" + digest(sink) + "-" + worker;
  }

  Outlet.Session session(String job) {
    String shown = StringUtils.left(job, LONGEST_SHOWN_NAME).replaceAll("[^A-Za-z0-9_]", "-");
    return outlet.session(shown + "-" + digest(job + '\0' + sink));
  }

  @ProcessElement
  public void refuse() {
    if (exactlyOnce) {
      throw new IllegalStateException("this runner cannot deliver exactly once");
    }
  }

  private static String digest(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString().substring(0, 8);
  }
}
