package dev.mullion.benchmarks.live;

import dev.mullion.benchmarks.harness.Checksums;
import dev.mullion.benchmarks.harness.Checksums.Digest;
import dev.mullion.benchmarks.harness.Contender;
import dev.mullion.benchmarks.harness.MeasuredProcess;
import dev.mullion.benchmarks.harness.Measurement;
import dev.mullion.benchmarks.harness.Memory;
import dev.mullion.benchmarks.harness.Trial;
import dev.mullion.benchmarks.stream.Events;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * Measures the median of the milliseconds from when the event that closes a window is due to be
 * sent until the broker has stored a row of that window, at 10,000 events a second. The median,
 * because the windows of one run are too few for a steady 99th percentile.
 *
 * @param warmUpSeconds how long the job has events before the first window that counts
 */
public record WindowDelayContender(String name, boolean isMullion, double warmUpSeconds)
    implements Contender {
  private static final Events EVENTS = new Events(200, 100, Events.Shape.IN_ORDER);

  /** Prime, so that windows close at every phase of the engines' timers. */
  private static final long SIZE_MILLIS = 131;

  private static final String STEPS =
      """
      totals:
        from: payments
        key: card
        window: {type: fixed, size: %dms}
        compute: {n: count(*), total: sum(cents)}
      """
          .formatted(SIZE_MILLIS);

  @Override
  public Object question() {
    return STEPS;
  }

  @Override
  public Measurement measure(Trial run) throws Exception {
    return PacedTrial.measure(
        run, isMullion, STEPS, EVENTS, trial -> measure(trial, run.settings().seconds()));
  }

  private Measurement measure(PacedTrial trial, double seconds) throws Exception {
    PacedProducer producer = trial.producer();
    long lag = MullionOnKafka.LAG.toMillis();
    // The first row shows that the job has started.
    producer.send(producer.eventsIn(2 * lag / 1000.0));
    trial.rows().next();

    long skipped = windowsIn(warmUpSeconds);
    long counted = windowsIn(2 * seconds);
    long start = (System.currentTimeMillis() / SIZE_MILLIS + 2) * SIZE_MILLIS;
    long length = (skipped + counted + 2) * SIZE_MILLIS + lag;
    producer.sendFrom(start, producer.eventsIn(length / 1000.0));
    return read(trial.rows(), start + skipped * SIZE_MILLIS, counted, trial.job());
  }

  @Override
  public void runHere(Trial run) throws Exception {
    NativeOnKafka.windowTotals(run, Duration.ofMillis(SIZE_MILLIS), MullionOnKafka.LAG);
  }

  /** Reads the rows of so many windows from {@code start}, which hold a known number of events. */
  private static Measurement read(StoredRows rows, long start, long windows, MeasuredProcess job)
      throws IOException {
    List<Long> delays = new ArrayList<>();
    Digest digest = Digest.EMPTY;
    for (long left = windows * SIZE_MILLIS * 1000 / EVENTS.stepMicros(); left > 0; ) {
      StoredRows.Stored row = rows.next();
      long end = Instant.parse(row.text("window_end")).toEpochMilli();
      if (end > start && end <= start + windows * SIZE_MILLIS) {
        left -= row.number("n");
        long hash = Checksums.hash(row.text("card").hashCode(), end - start, row.number("total"));
        digest = digest.plus(new Digest(1, hash));
        delays.add(row.at() - end - MullionOnKafka.LAG.toMillis());
      }
    }
    Delays all = Delays.of(delays);
    return new Measurement(
        (double) all.percentile(0.5),
        Checksums.whole(digest),
        Memory.ofProcess(job.peakResident()),
        all.summary());
  }

  private static long windowsIn(double seconds) {
    return (long) Math.ceil(seconds * 1000 / SIZE_MILLIS);
  }
}
