package dev.mullion.transforms.runner;

import dev.mullion.transforms.event.Event;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.Impulse;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;
import org.jspecify.annotations.Nullable;

/**
 * Adds to the input of a step's shards the hints that their {@link ProvenWatermark}s need.
 *
 * <p>A hint is an element whose timestamp the watermark has passed. The first ones are at {@link
 * Event#MIN_TIME} and say nothing, but they come before the watermark moves, so that every shard
 * can hold it from the start. The last ones are at {@link Event#MAX_TIME}.
 *
 * <p>One key searches for all the shards. It sees the input's watermark and none of its elements.
 */
@Internal
public final class WatermarkSearch<T>
    extends PTransform<PCollection<KV<Integer, T>>, PCollection<KV<Integer, T>>> {
  private final int shards;
  private final @Nullable T hint;

  /**
   * Creates a search.
   *
   * @param hint the serializable value by which the shards know a hint
   */
  public WatermarkSearch(int shards, @Nullable T hint) {
    this.shards = shards;
    this.hint = hint;
  }

  @Override
  public PCollection<KV<Integer, T>> expand(PCollection<KV<Integer, T>> input) {
    Coder<KV<Integer, Integer>> startCoder = KvCoder.of(VarIntCoder.of(), VarIntCoder.of());
    PCollection<KV<Integer, Integer>> start =
        input
            .getPipeline()
            .apply("Impulse", Impulse.create())
            .apply("Start", ParDo.of(new StartFn()))
            .setCoder(startCoder)
            // Flatten wants one trigger, and the input may have any.
            .setWindowingStrategyInternal(input.getWindowingStrategy());
    PCollection<KV<Integer, Integer>> watermark =
        input.apply("Watermark", ParDo.of(new DropAllFn<KV<Integer, T>>())).setCoder(startCoder);
    PCollection<KV<Integer, T>> hints =
        PCollectionList.of(start)
            .and(watermark)
            .apply("Started", Flatten.pCollections())
            .apply("Search", ParDo.of(new SearchFn<>(shards, hint)))
            .setCoder(input.getCoder());
    return PCollectionList.of(input)
        .and(hints)
        .apply("Hinted", Flatten.pCollections())
        .setCoder(input.getCoder());
  }

  private static final class StartFn extends DoFn<byte[], KV<Integer, Integer>> {
    @ProcessElement
    public void process(OutputReceiver<KV<Integer, Integer>> out) {
      out.output(KV.of(0, 0));
    }
  }

  private static final class DropAllFn<T> extends DoFn<T, KV<Integer, Integer>> {
    @ProcessElement
    public void process() {}
  }
}
