package dev.mullion.benchmarks.growth;

import static dev.mullion.benchmarks.stream.Events.Shape.SHUFFLED;

import dev.mullion.benchmarks.harness.Backend;
import dev.mullion.benchmarks.harness.Checksums;
import dev.mullion.benchmarks.harness.Contender;
import dev.mullion.benchmarks.harness.Measurement;
import dev.mullion.benchmarks.harness.Memory;
import dev.mullion.benchmarks.harness.Trial;
import dev.mullion.benchmarks.stream.BackgroundJob;
import dev.mullion.benchmarks.stream.EventFeed;
import dev.mullion.benchmarks.stream.Events;
import dev.mullion.benchmarks.stream.mullion.MullionPipeline;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;

/**
 * Times one operation on a base input, on ten times the events, and on ten times the events and the
 * keys. Its figure is the larger of the two ratios to the base.
 *
 * <p>Each time runs from the first event to the last result, since start-up would pad the base and
 * hide any growth. The JIT would pad whichever run came first, so the JVM is warmed on both kinds
 * of input, and the base is timed both before and after the large runs.
 */
public record GrowthContender(
    String name,
    MoreEvents moreEvents,
    Function<PCollection<KV<Long, Long>>, PCollection<?>> operation)
    implements Contender {
  private static final int KEYS = 1_000;
  private static final long STEP_MICROS = 4_000;
  private static final Duration WARM_UP = Duration.ofSeconds(4);

  /** The base input is what the warm operation takes in this long, at scale 1. */
  private static final double BASE_SECONDS = 0.5;

  private static final AtomicLong LAST_RESULT_AT = new AtomicLong();

  /** Where ten times the events go, when the keys stay the same. */
  public enum MoreEvents {
    /** Into the same span of time, so that each window and range holds ten times as many. */
    DENSER,
    /** Into ten times the span, for an operation whose output would otherwise grow faster. */
    LONGER
  }

  @Override
  public Object question() {
    return name;
  }

  @Override
  public Measurement measure(Trial run) throws Exception {
    return run.forkAndCollect();
  }

  @Override
  public void runHere(Trial run) throws Exception {
    long step = moreEvents == MoreEvents.DENSER ? STEP_MICROS / 10 : STEP_MICROS;
    var baseInput = new Events(KEYS, STEP_MICROS, SHUFFLED);
    var moreKeys = new Events(10 * KEYS, STEP_MICROS / 10, SHUFFLED);
    warmUp(run, moreKeys);
    long count = run.settings().scaled(Math.round(BASE_SECONDS * warmUp(run, baseInput)));
    double before = seconds(run, count, baseInput);
    double events = seconds(run, 10 * count, new Events(KEYS, step, SHUFFLED));
    double keys = seconds(run, 10 * count, moreKeys);
    double base = (before + seconds(run, count, baseInput)) / 2;
    run.report(
        new Measurement(
            Math.max(events, keys) / base,
            Checksums.NONE,
            Memory.ofThisJvm(),
            String.format(
                Locale.ROOT,
                "%,d events in %.2f s; ten times the events, %.2f s; and the keys, %.2f s",
                count,
                base,
                events,
                keys)));
  }

  /** Returns the events that were taken in a second. */
  private double warmUp(Trial run, Events input) throws Exception {
    EventFeed.rewind();
    BackgroundJob job = start(run, input);
    long startedAt = System.nanoTime();
    job.await(() -> System.nanoTime() - startedAt >= WARM_UP.toNanos());
    EventFeed.endAfter(0);
    double seconds = secondsToLastResult(job, startedAt);
    return EventFeed.eventsTaken() / seconds;
  }

  private double seconds(Trial run, long count, Events input) throws Exception {
    EventFeed.rewind();
    EventFeed.endAfter(count);
    BackgroundJob job = start(run, input);
    return secondsToLastResult(job, System.nanoTime());
  }

  /** Returns once the job has taken its first event. */
  private BackgroundJob start(Trial run, Events input) throws Exception {
    var job =
        new BackgroundJob(
            () -> {
              MullionPipeline.run(
                  input, Backend.HEAP, run, events -> noteResults(operation.apply(events)));
              return null;
            });
    job.await(() -> EventFeed.eventsTaken() > 0);
    return job;
  }

  private double secondsToLastResult(BackgroundJob job, long startedAt) throws Exception {
    job.awaitEnd();
    if (LAST_RESULT_AT.get() < startedAt) {
      throw new IllegalStateException(name + " gave no result to time; raise --scale");
    }
    return (LAST_RESULT_AT.get() - startedAt) / 1e9;
  }

  private static <T> void noteResults(PCollection<T> results) {
    results.apply("Sink", ParDo.of(new NoteLastResult<>()));
  }

  private static final class NoteLastResult<T> extends DoFn<T, Void> {
    private boolean sawResult;

    @ProcessElement
    public void process() {
      sawResult = true;
    }

    @FinishBundle
    public void finishBundle() {
      if (sawResult) {
        LAST_RESULT_AT.accumulateAndGet(System.nanoTime(), Math::max);
        sawResult = false;
      }
    }
  }
}
