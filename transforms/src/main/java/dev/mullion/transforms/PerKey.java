package dev.mullion.transforms;

import dev.mullion.transforms.engine.BatchSender;
import dev.mullion.transforms.engine.ElementSender;
import dev.mullion.transforms.engine.LateOutput;
import dev.mullion.transforms.engine.OpenShardsFn;
import dev.mullion.transforms.engine.OperationFactory;
import dev.mullion.transforms.engine.Plan;
import dev.mullion.transforms.engine.SendFn;
import dev.mullion.transforms.engine.Sender;
import dev.mullion.transforms.engine.ShardFn;
import dev.mullion.transforms.engine.UnbatchFn;
import dev.mullion.transforms.event.EventStream;
import dev.mullion.transforms.event.Timing;
import dev.mullion.transforms.runner.RunnerKind;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.coders.ByteArrayCoder;
import org.apache.beam.sdk.coders.CannotProvideCoderException;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.Coder.NonDeterministicException;
import org.apache.beam.sdk.coders.CoderRegistry;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.transforms.display.HasDisplayData;
import org.apache.beam.sdk.transforms.windowing.GlobalWindows;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.transforms.windowing.WindowFn;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.TupleTagList;

/**
 * One of Mullion's stateful operations, applied to each key of a collection. Get one from {@link
 * Aggregate}, {@link Trailing}, {@link Running}, {@link Dedupe}, {@link Timeout}, {@link TopRanks},
 * {@link Leaderboard}, {@link IntervalJoin}, {@link AsOfJoin}, {@link Match}, {@link Alert} or
 * {@link KeyedProcess}.
 *
 * <p>An event's time is its element's timestamp, and events that share a time are taken in the
 * order they arrive. A bounded input is a batch: nothing in it is late, and only final results come
 * out. An unbounded one is judged by the runner's watermark.
 *
 * <p>Java cannot infer the key's type through a call after {@code perKey}, so it is simpler to give
 * the settings here before it, as {@link Stateful} allows.
 *
 * <p>It reports the Beam counters {@code used}, {@code late}, {@code results} and {@code panes};
 * {@code used} and {@code late} add up to the input. At the end of input each shard reports the
 * state cells that it leaves behind, which should be none, to the distribution {@code cells_left}.
 *
 * @param <K> the key, whose coder must be deterministic
 * @param <V> an event's value
 * @param <O> a result
 */
public final class PerKey<K, V, O> extends PTransform<PCollection<KV<K, V>>, Results<K, V, O>> {
  /** The shards of a step that is not given a number. */
  public static final int DEFAULT_SHARDS = 64;

  /** The most shards that a step may have, which is also Flink's highest parallelism. */
  public static final int MAX_SHARDS = 1 << 15;

  private final transient HasDisplayData shown;
  private final transient OperationFactory<K, V, O> factory;
  private final transient StepOptions options;

  PerKey(
      String name, HasDisplayData shown, OperationFactory<K, V, O> factory, StepOptions options) {
    super(name);
    this.shown = shown;
    this.factory = factory;
    this.options = options;
  }

  /** As {@link Stateful#withShards}. */
  public PerKey<K, V, O> withShards(int shards) {
    return with(options.withShards(shards));
  }

  /** As {@link Stateful#inProcessingTime}. */
  public PerKey<K, V, O> inProcessingTime() {
    return with(options.inProcessingTime());
  }

  /** As {@link Stateful#withMetricsNamespace}. */
  public PerKey<K, V, O> withMetricsNamespace(String namespace) {
    return with(options.withNamespace(namespace));
  }

  /** As {@link Stateful#withStateLabel}. */
  public PerKey<K, V, O> withStateLabel(String label) {
    return with(options.withLabel(label));
  }

  private PerKey<K, V, O> with(StepOptions changed) {
    return new PerKey<>(getName(), shown, factory, changed);
  }

  /** This step with another operation, which is usually built on {@link #factory}. */
  <R> PerKey<K, V, R> running(OperationFactory<K, V, R> other) {
    return new PerKey<>(getName(), shown, other, options);
  }

  @Override
  public void populateDisplayData(DisplayData.Builder display) {
    shown.populateDisplayData(display);
    options.show(display);
  }

  /**
   * The same operation between event streams, which costs no Beam element for each event, takes
   * ties in order of position, and honours the watermarks that a replay stamps on its events.
   */
  public PTransform<EventStream<V>, BatchResults<K, V, O>> batched(
      SerializableFunction<V, K> keyOf, Coder<K> keyCoder) {
    return batched(keyOf, keyCoder, /* unbatched= */ false);
  }

  /**
   * The same, for results that may become Beam's own elements.
   *
   * @param unbatched whether they do, so that the step holds the watermark as Beam's windows need.
   *     No {@code batched} step may then follow it.
   */
  @Internal
  public PTransform<EventStream<V>, BatchResults<K, V, O>> batched(
      SerializableFunction<V, K> keyOf, Coder<K> keyCoder, boolean unbatched) {
    return new PTransform<>(getName()) {
      @Override
      public void populateDisplayData(DisplayData.Builder display) {
        display.delegate(PerKey.this);
      }

      @Override
      public BatchResults<K, V, O> expand(EventStream<V> input) {
        CoderRegistry registry = input.getPipeline().getCoderRegistry();
        RunnerKind runner = RunnerKind.of(input.batches());
        Plan<K, V, O> plan =
            plan(keyCoder, input.valueCoder(), input.timing(), unbatched, runner, registry);
        return shard(send(input.batches(), new BatchSender<>(plan, keyOf)), plan);
      }
    };
  }

  @Override
  public Results<K, V, O> expand(PCollection<KV<K, V>> input) {
    KvCoder<K, V> coder = kvCoderOf(input);
    return overElements(
        input, KV::getKey, coder.getKeyCoder(), KV::getValue, coder.getValueCoder());
  }

  /**
   * The same operation on elements that hold their keys, which spares a Beam step for each.
   *
   * @param meaning what restored state must also have been saved under, besides the user's label
   */
  @Internal
  public PTransform<PCollection<V>, Results<K, V, O>> keyedBy(
      SerializableFunction<V, K> keyOf, Coder<K> keyCoder, Coder<V> valueCoder, String meaning) {
    PerKey<K, V, O> labelled =
        withStateLabel(
            meaning
                + (meaning.isEmpty() || options.label().isEmpty() ? "" : ", ")
                + options.label());
    return new PTransform<>(getName()) {
      @Override
      public void populateDisplayData(DisplayData.Builder display) {
        display.delegate(PerKey.this);
      }

      @Override
      public Results<K, V, O> expand(PCollection<V> input) {
        return labelled.overElements(input, keyOf, keyCoder, value -> value, valueCoder);
      }
    };
  }

  private <T> Results<K, V, O> overElements(
      PCollection<T> input,
      SerializableFunction<T, K> keyOf,
      Coder<K> keyCoder,
      SerializableFunction<T, V> valueOf,
      Coder<V> valueCoder) {
    boolean bounded = input.isBounded() == PCollection.IsBounded.BOUNDED;
    Timing timing = Timing.of(bounded ? Timing.Kind.BATCH : Timing.Kind.LIVE);
    CoderRegistry registry = input.getPipeline().getCoderRegistry();
    Plan<K, V, O> plan =
        plan(keyCoder, valueCoder, timing, /* unbatched= */ true, RunnerKind.of(input), registry);
    BatchResults<K, V, O> batches =
        shard(
            send(inGlobalWindow("GlobalWindow", input), new ElementSender<>(plan, keyOf, valueOf)),
            plan);
    PCollection<KV<K, O>> finals = unbatch("Finals", batches.finals());
    return new Results<>(
        plan.operation().revises() ? unbatch("Panes", batches.panes()) : finals,
        finals,
        unbatch("Late", batches.late()));
  }

  OperationFactory<K, V, O> factory() {
    return factory;
  }

  Plan<K, V, O> plan(
      Coder<K> keyCoder,
      Coder<V> valueCoder,
      Timing timing,
      boolean unbatched,
      RunnerKind runner,
      CoderRegistry registry) {
    try {
      keyCoder.verifyDeterministic();
      OperationFactory.Made<K, V, O> made =
          factory.make(
              new OperationFactory.Input<>(
                  valueCoder, registry, timing.kind() == Timing.Kind.BATCH));
      return new Plan<>(
          made.operation(),
          keyCoder,
          valueCoder,
          made.outputCoder(),
          timing,
          options.processingTime(),
          unbatched,
          runner,
          options.shards(),
          options.label());
    } catch (NonDeterministicException e) {
      throw new IllegalArgumentException(
          "keys are grouped by their bytes, so their coder (%s) must be deterministic"
              .formatted(keyCoder),
          e);
    } catch (CannotProvideCoderException e) {
      throw new IllegalArgumentException(
          "the CombineFn's accumulator and output need coders; override its getAccumulatorCoder and getDefaultOutputCoder",
          e);
    }
  }

  private static <T> PCollection<KV<Integer, byte[]>> send(
      PCollection<T> input, Sender<T, ?, ?> sender) {
    return input
        .apply("Send", ParDo.of(new SendFn<>(sender)))
        .setCoder(KvCoder.of(VarIntCoder.of(), ByteArrayCoder.of()));
  }

  private BatchResults<K, V, O> shard(PCollection<KV<Integer, byte[]>> blocks, Plan<K, V, O> plan) {
    LateOutput<K, V, Late<V>> late = new LateOutput<>(new TupleTag<>("late"), Late::of);
    ShardFn<K, V, O> fn = ShardFn.of(plan, late, options.namespace());
    PCollectionTuple outputs =
        OpenShardsFn.addTo(blocks, plan)
            // Flink finds restored state by this name.
            .apply(
                "Shard",
                ParDo.of(fn)
                    .withOutputTags(
                        fn.finalsTag(), TupleTagList.of(fn.panesTag()).and(late.tag())));
    Timing timing = plan.outputTiming();
    Coder<KV<K, O>> resultCoder = KvCoder.of(plan.keyCoder(), plan.outputCoder());
    Coder<KV<K, Late<V>>> lateCoder = KvCoder.of(plan.keyCoder(), Late.coder(plan.valueCoder()));
    EventStream<KV<K, O>> finals = EventStream.of(outputs.get(fn.finalsTag()), resultCoder, timing);
    EventStream<KV<K, O>> panes = EventStream.of(outputs.get(fn.panesTag()), resultCoder, timing);
    return new BatchResults<>(
        plan.operation().revises() ? panes : finals,
        finals,
        EventStream.of(outputs.get(late.tag()), lateCoder, timing));
  }

  private static <T> PCollection<T> unbatch(String name, EventStream<T> stream) {
    return stream.batches().apply(name, ParDo.of(new UnbatchFn<T>())).setCoder(stream.valueCoder());
  }

  static <K, V> KvCoder<K, V> kvCoderOf(PCollection<KV<K, V>> input) {
    if (!(input.getCoder() instanceof KvCoder<K, V> coder)) {
      throw new IllegalArgumentException(
          "the input's coder (%s) must be a KvCoder; set one with setCoder"
              .formatted(input.getCoder()));
    }
    return coder;
  }

  /** The input in the global window. One in overlapping windows is refused. */
  @Internal
  public static <T> PCollection<T> inGlobalWindow(String name, PCollection<T> input) {
    WindowFn<?, ?> windowFn = input.getWindowingStrategy().getWindowFn();
    if (windowFn.isNonMerging() && !windowFn.assignsToOneWindow()) {
      throw new IllegalArgumentException(
          "the input is in overlapping windows (%s), so it holds a copy of each event for each window, and windowing it again keeps the copies; apply this transform to the collection from before Window.into, and let Aggregate.sliding or Triggered.into make the windows"
              .formatted(windowFn));
    }
    return windowFn instanceof GlobalWindows
        ? input
        : input.apply(name, Window.into(new GlobalWindows()));
  }
}
