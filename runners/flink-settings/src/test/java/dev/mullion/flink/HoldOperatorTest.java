package dev.mullion.flink;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.everyItem;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.is;

import dev.mullion.transforms.checkpoint.UntilCheckpoint;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventStream;
import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.event.Timing;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.io.GenerateSequence;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.joda.time.Duration;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.Timeout;

/** Each number gets a random verdict, so one that is judged again after a crash gets another. */
public class HoldOperatorTest {
  private static final Map<Long, Set<String>> VERDICTS = new ConcurrentHashMap<>();
  private static final AtomicBoolean CRASHED = new AtomicBoolean();
  private static volatile long crashedAt;

  @Rule public final Timeout timeout = Timeout.seconds(300);

  @Before
  public void forget() {
    VERDICTS.clear();
    CRASHED.set(false);
    crashedAt = Long.MAX_VALUE;
  }

  @Test
  public void aCrashNeitherLosesNorChangesWhatWasPassedOn() throws Exception {
    GenerateSequence numbers = GenerateSequence.from(0).withRate(20, Duration.millis(10));
    FlinkJob job = start(Timing.Kind.LIVE, numbers, "--checkpointingInterval=300");

    while (LongStream.rangeClosed(0, crashedAt).anyMatch(n -> !VERDICTS.containsKey(n))) {
      assertThat(job.waitUntilFinish(Duration.millis(50)).isTerminal(), is(false));
    }
    job.cancel();

    assertThat(VERDICTS.values(), everyItem(hasSize(1)));
  }

  @Test
  public void whatIsHeldWhenTheInputEndsIsPassedOn() {
    CRASHED.set(true);

    start(Timing.Kind.REPLAY, GenerateSequence.from(0).to(50_000), "--checkpointingInterval=600000")
        .waitUntilFinish();

    assertThat(VERDICTS.keySet(), hasSize(50_000));
  }

  private static FlinkJob start(Timing.Kind kind, GenerateSequence numbers, String interval) {
    FlinkPipelineOptions options =
        PipelineOptionsFactory.fromArgs(interval, "--parallelism=1").as(FlinkPipelineOptions.class);
    TunedFlink flink = TunedFlink.of(options, kind);
    Pipeline pipeline = Pipeline.create(options);
    EventStream.of(
            pipeline.apply(numbers).apply(ParDo.of(new Judging())),
            StringUtf8Coder.of(),
            Timing.of(kind))
        .apply("Verdicts", UntilCheckpoint.hold())
        .batches()
        .apply(ParDo.of(new Recording()));
    return flink.submit(pipeline);
  }

  private static final class Judging extends DoFn<Long, List<Event<String>>> {
    private long sinceFirstVerdict;

    @ProcessElement
    public void judge(@Element Long number, OutputReceiver<List<Event<String>>> out) {
      out.output(List.of(Event.live(UUID.randomUUID().toString(), number, Position.of(0, number))));
      if (!VERDICTS.isEmpty() && ++sinceFirstVerdict > 10 && CRASHED.compareAndSet(false, true)) {
        crashedAt = number;
        throw new IllegalStateException("a crash");
      }
    }
  }

  private static final class Recording extends DoFn<List<Event<String>>, Void> {
    @ProcessElement
    public void note(@Element List<Event<String>> batch) {
      for (Event<String> event : batch) {
        VERDICTS
            .computeIfAbsent(event.time(), absent -> ConcurrentHashMap.newKeySet())
            .add(event.value());
      }
    }
  }
}
