package dev.mullion.transforms.engine;

import dev.mullion.transforms.runner.WatermarkSearch;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.Impulse;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;

/**
 * Opens a step's shards from an impulse, which keeps the step's watermark at the start of time
 * until they hold it. Only a timer can hold a watermark, and only an element can set a timer.
 */
@Internal
public final class OpenShardsFn extends DoFn<byte[], KV<Integer, byte[]>> {
  private final int shards;
  private final ShardKeys keys;

  private OpenShardsFn(Plan<?, ?, ?> plan) {
    shards = plan.shardsToOpen();
    keys = new ShardKeys(plan.shards());
  }

  public ShardKeys keys() {
    return keys;
  }

  /** The step's blocks, with those that open its shards if it needs them. */
  public static PCollection<KV<Integer, byte[]>> addTo(
      PCollection<KV<Integer, byte[]>> blocks, Plan<?, ?, ?> plan) {
    if (plan.searchesForWatermark()) {
      return blocks.apply("Watermark", new WatermarkSearch<>(plan.shards(), Signal.OPEN.block()));
    }
    // Flink starts its sources in no order, so there a step that judges by the watermark would take
    // late events until the impulse came. Its senders open the shards instead.
    boolean mayWait = plan.stampsOnArrival() || plan.sharesHold();
    if (plan.shardsToOpen() == 0 || !mayWait) {
      return blocks;
    }
    Coder<KV<Integer, byte[]>> coder = blocks.getCoder();
    PCollection<KV<Integer, byte[]>> signals =
        blocks
            .getPipeline()
            .apply("Start", Impulse.create())
            .apply("Open", ParDo.of(new OpenShardsFn(plan)))
            .setCoder(coder)
            // Flatten wants one trigger, and the input may have any.
            .setWindowingStrategyInternal(blocks.getWindowingStrategy());
    return PCollectionList.of(blocks)
        .and(signals)
        .apply("Blocks", Flatten.pCollections())
        .setCoder(coder);
  }

  @ProcessElement
  public void process(OutputReceiver<KV<Integer, byte[]>> out) {
    Signal.OPEN.sendToAll(shards, (shard, block) -> out.output(keys.address(shard, block)));
  }
}
