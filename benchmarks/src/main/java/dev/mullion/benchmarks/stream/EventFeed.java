package dev.mullion.benchmarks.stream;

/**
 * Hands out block numbers to the sources in this JVM.
 *
 * <p>Sharing one cursor keeps the sources level in event time, as watermark alignment would. With a
 * cursor each, one would run ahead and the measurement would be of how an engine holds that
 * backlog.
 */
public final class EventFeed {
  /** In place of a block's number, once the input has ended. */
  public static final long END = -1;

  private static long next;
  private static long limit = Long.MAX_VALUE;

  private EventFeed() {}

  public static synchronized long take() {
    return next < limit ? next++ : END;
  }

  public static synchronized long eventsTaken() {
    return next * Events.BLOCK;
  }

  /** Ends the input after {@code events} more, rounded up to whole blocks. */
  public static synchronized void endAfter(long events) {
    limit = next + (events + Events.BLOCK - 1) / Events.BLOCK;
  }

  /** Starts the input again, for another job in the same JVM. */
  public static synchronized void rewind() {
    next = 0;
    limit = Long.MAX_VALUE;
  }
}
