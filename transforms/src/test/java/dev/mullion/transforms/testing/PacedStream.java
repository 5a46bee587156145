package dev.mullion.transforms.testing;

import static java.util.concurrent.TimeUnit.MINUTES;

import dev.mullion.transforms.event.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.ByteArrayCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderException;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.runners.AppliedPTransform;
import org.apache.beam.sdk.runners.PTransformOverride;
import org.apache.beam.sdk.runners.PTransformOverrideFactory;
import org.apache.beam.sdk.state.TimeDomain;
import org.apache.beam.sdk.state.TimerMap;
import org.apache.beam.sdk.state.TimerSpec;
import org.apache.beam.sdk.state.TimerSpecs;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.Filter;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.Impulse;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.util.CoderUtils;
import org.apache.beam.sdk.util.construction.ReplacementOutputs;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;
import org.apache.beam.sdk.values.TimestampedValue;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.joda.time.Instant;

/**
 * Makes a TestStream keep its promise that each move waits for the pipeline to settle. Flink's
 * plays them all at once, but a portable step takes a few rounds of timers to find a watermark.
 *
 * <p>So each element waits until the watermark before it has come out of every step that reads the
 * stream. A step that did not let it out would fail the test.
 */
final class PacedStream<T> extends PTransform<PBegin, PCollection<T>> {
  /** For each watermark of the running test, the steps that it has yet to come out of. */
  private static final Map<Long, CountDownLatch> PENDING = new ConcurrentHashMap<>();

  private final transient TestStream<T> script;

  private PacedStream(TestStream<T> script) {
    this.script = script;
  }

  static void pace(Pipeline pipeline) {
    StreamReaders readers = StreamReaders.in(pipeline);
    TestStream<?> script = readers.script();
    if (script == null) {
      return;
    }
    List<Long> watermarks = new ArrayList<>();
    PENDING.clear();
    for (TestStream.Event<?> move : script.getEvents()) {
      if (move instanceof TestStream.WatermarkEvent<?> advance
          && advance.getWatermark().getMillis() <= Event.MAX_TIME) {
        watermarks.add(advance.getWatermark().getMillis());
        PENDING.put(advance.getWatermark().getMillis(), new CountDownLatch(readers.steps().size()));
      }
    }
    int number = 0;
    for (StreamReaders.Step step : readers.steps()) {
      watch("Watch" + number++, step.output(), new WatchFn(watermarks, step.delay()));
    }
    pipeline.replaceAll(
        List.of(PTransformOverride.of(step -> step.getTransform() == script, new Pacing<>())));
  }

  private static <T> void watch(String name, PCollection<T> output, WatchFn watch) {
    PCollection<KV<Long, Long>> start =
        keyed(name + "Start", output.getPipeline().apply(name + "Impulse", Impulse.create()))
            .setWindowingStrategyInternal(output.getWindowingStrategy());
    PCollectionList.of(start)
        .and(keyed(name + "Output", output.apply(name + "Drop", Filter.by(element -> false))))
        .apply(name + "Both", Flatten.pCollections())
        .apply(name, ParDo.of(watch));
  }

  private static <T> PCollection<KV<Long, Long>> keyed(String name, PCollection<T> input) {
    return input.apply(
        name,
        MapElements.into(TypeDescriptors.kvs(TypeDescriptors.longs(), TypeDescriptors.longs()))
            .via(element -> KV.of(0L, 0L)));
  }

  @Override
  public PCollection<T> expand(PBegin begin) {
    List<TestStream.Event<KV<Long, byte[]>>> moves = new ArrayList<>();
    long watermark = Event.MIN_TIME;
    for (TestStream.Event<T> move : script.getEvents()) {
      if (move instanceof TestStream.ElementEvent<T> add) {
        List<TimestampedValue<KV<Long, byte[]>>> elements = new ArrayList<>();
        for (TimestampedValue<T> element : add.getElements()) {
          elements.add(
              TimestampedValue.of(
                  KV.of(watermark, encode(element.getValue())), element.getTimestamp()));
        }
        moves.add(TestStream.ElementEvent.add(elements));
      } else if (move instanceof TestStream.WatermarkEvent<T> advance) {
        watermark = advance.getWatermark().getMillis();
        moves.add(TestStream.WatermarkEvent.advanceTo(advance.getWatermark()));
      } else {
        throw new IllegalArgumentException(
            "a TestStream cannot move Flink's wall clock; skip the test if Runners.isFlink()");
      }
    }
    return begin
        .apply(TestStream.fromRawEvents(KvCoder.of(VarLongCoder.of(), ByteArrayCoder.of()), moves))
        .apply(ParDo.of(new WaitFn<>(script.getValueCoder())))
        .setCoder(script.getValueCoder());
  }

  /** Portable Flink's TestStream fails on a coder that is not one of Beam's standard ones. */
  private byte[] encode(T value) {
    try {
      return CoderUtils.encodeToByteArray(script.getValueCoder(), value);
    } catch (CoderException e) {
      throw new IllegalArgumentException(e);
    }
  }

  private static final class WaitFn<T> extends DoFn<KV<Long, byte[]>, T> {
    private final Coder<T> coder;

    WaitFn(Coder<T> coder) {
      this.coder = coder;
    }

    @ProcessElement
    public void process(ProcessContext context) throws CoderException, InterruptedException {
      CountDownLatch steps = PENDING.get(context.element().getKey());
      if (steps != null && !steps.await(2, MINUTES)) {
        throw new AssertionError("a step still holds the watermark " + context.element().getKey());
      }
      context.output(CoderUtils.decodeFromByteArray(coder, context.element().getValue()));
    }
  }

  @SuppressWarnings("UnusedVariable") // Beam reads the spec by reflection.
  static final class WatchFn extends DoFn<KV<Long, Long>, Void> {
    @TimerFamily("moves")
    private final TimerSpec movesSpec = TimerSpecs.timerMap(TimeDomain.EVENT_TIME);

    private final List<Long> watermarks;
    private final long delay;

    WatchFn(List<Long> watermarks, long delay) {
      this.watermarks = watermarks;
      this.delay = delay;
    }

    @ProcessElement
    public void start(@TimerFamily("moves") TimerMap moves) {
      for (long watermark : watermarks) {
        moves.get(Long.toString(watermark)).set(Instant.ofEpochMilli(watermark - delay - 1));
      }
    }

    @OnTimerFamily("moves")
    public void onMove(OnTimerContext context) {
      PENDING.get(context.fireTimestamp().getMillis() + delay + 1).countDown();
    }
  }

  private static final class Pacing<T>
      implements PTransformOverrideFactory<PBegin, PCollection<T>, TestStream<T>> {
    @Override
    public PTransformReplacement<PBegin, PCollection<T>> getReplacementTransform(
        AppliedPTransform<PBegin, PCollection<T>, TestStream<T>> step) {
      return PTransformReplacement.of(
          step.getPipeline().begin(), new PacedStream<>(step.getTransform()));
    }

    @Override
    public Map<PCollection<?>, ReplacementOutput> mapOutputs(
        Map<TupleTag<?>, PCollection<?>> outputs, PCollection<T> replacement) {
      return ReplacementOutputs.singleton(outputs, replacement);
    }
  }
}
