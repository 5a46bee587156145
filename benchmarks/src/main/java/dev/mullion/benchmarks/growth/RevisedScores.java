package dev.mullion.benchmarks.growth;

import dev.mullion.transforms.Leaderboard;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.joda.time.Instant;

/**
 * Events as a leaderboard gets them from a window's early panes: those of one minute share an
 * instant, and each revises one of a key's entries. A value is a revision and a score.
 */
public record RevisedScores() implements Leaderboard.Scoring<KV<Long, Long>> {
  private static final long BOARD_MILLIS = 60_000;
  private static final long ENTRIES = 1_024;

  public static PCollection<KV<Long, KV<Long, Long>>> of(PCollection<KV<Long, Long>> events) {
    return events.apply("Boards", ParDo.of(new ToEndOfMinute()));
  }

  @Override
  public String idOf(KV<Long, Long> value) {
    return Long.toString(value.getValue() % ENTRIES);
  }

  @Override
  public long revisionOf(KV<Long, Long> value) {
    return value.getKey();
  }

  @Override
  public int compare(KV<Long, Long> a, KV<Long, Long> b) {
    return Long.compare(a.getValue(), b.getValue());
  }

  private static final class ToEndOfMinute extends DoFn<KV<Long, Long>, KV<Long, KV<Long, Long>>> {
    @ProcessElement
    public void process(ProcessContext context) {
      KV<Long, Long> event = context.element();
      long time = context.timestamp().getMillis();
      long intoMinute = time % BOARD_MILLIS;
      context.outputWithTimestamp(
          KV.of(event.getKey(), KV.of(intoMinute, event.getValue())),
          Instant.ofEpochMilli(time - intoMinute + BOARD_MILLIS - 1));
    }
  }
}
