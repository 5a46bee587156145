package dev.mullion.flink;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsInAnyOrder;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.lessThanOrEqualTo;
import static org.junit.Assert.assertArrayEquals;

import dev.mullion.transforms.Aggregate;
import dev.mullion.transforms.WindowResult;
import dev.mullion.transforms.engine.ShardFn;
import dev.mullion.transforms.event.Timing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.runners.flink.adapter.FlinkKey;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.values.KV;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.joda.time.Duration;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.Timeout;

public class ShardPlacementTest {
  /** Flink runs copies of a function, each on its slot's own thread. */
  private static final Map<Thread, Integer> KEYS_OF_SLOT = new ConcurrentHashMap<>();

  @Rule public final Timeout timeout = Timeout.seconds(300);

  @Test
  public void noSlotHasMoreThanItsShareRoundedUpAtAnyParallelism() {
    for (int shards : new int[] {1, 2, 7, 64, 100, 129, 1_000}) {
      for (int firstParallelism : new int[] {1, shards}) {
        int keyGroups = ShardPlacement.keyGroupsFor(List.of(shards), firstParallelism);
        int[] groups = groupsOf(shards, keyGroups);
        for (int slots = 1; slots <= shards; slots++) {
          assertThat(
              "%d shards on %d slots".formatted(shards, slots),
              busiest(groups, keyGroups, slots),
              is((shards + slots - 1) / slots));
        }
      }
    }
  }

  @Test
  public void aStatedMaxParallelismCostsAtMostOneShardMore() {
    for (int keyGroups : new int[] {5, 64, 90, 720, 32_768}) {
      int[] groups = groupsOf(64, keyGroups);
      for (int slots = 1; slots <= 64 && keyGroups >= 64; slots++) {
        assertThat(busiest(groups, keyGroups, slots), lessThanOrEqualTo((63 + slots) / slots + 1));
      }
    }
  }

  @Test
  public void stepsWithDifferentShardsGetKeyGroupsThatSuitThemAll() {
    assertThat(ShardPlacement.keyGroupsFor(List.of(), 4), is(128));
    assertThat(ShardPlacement.keyGroupsFor(List.of(64, 64), 4), is(128));
    assertThat(ShardPlacement.keyGroupsFor(List.of(64, 24), 4), is(192));
    assertThat(ShardPlacement.keyGroupsFor(List.of(1_000, 999), 4), is(32_768));
  }

  @Test
  public void theKeysThatSavepointsHoldStayTheSame() {
    assertArrayEquals(new int[] {0, 1, 2}, ShardPlacement.keysOf(3, ShardPlacement.BY_NUMBER));
    assertThat(
        Arrays.toString(Arrays.copyOf(ShardPlacement.keysOf(64, 128), 6)),
        is("[6, 122, 83, 10, 17, 32]"));
  }

  @Test
  public void aRunningStreamHasOneOfSixShardsInEachOfSixSlots() {
    KEYS_OF_SLOT.clear();
    FlinkPipelineOptions options = PipelineOptionsFactory.as(FlinkPipelineOptions.class);
    options.setParallelism(6);
    TunedFlink flink = TunedFlink.of(options, Timing.Kind.FINITE);
    Pipeline pipeline = Pipeline.create(options);
    pipeline
        .apply(Create.of(IntStream.range(0, 600).mapToObj(key -> KV.of(key, 1L)).toList()))
        .apply(
            Aggregate.fixed(Duration.standardMinutes(1))
                .<Integer, Long, Long>perKey(Sum.ofLongs())
                .withShards(6))
        .output()
        .apply(ParDo.of(new CountInSlot()));

    List<Boolean> byNumber = new ArrayList<>();
    GraphEdit look =
        graph ->
            BeamOperators.running(ShardFn.class, graph)
                .values()
                .forEach(fn -> byNumber.add(fn.keys().areNumbers()));

    assertThat(flink.submit(pipeline, null, look).waitUntilFinish(), is(PipelineResult.State.DONE));

    assertThat("the shards know that their keys were chosen", byNumber, is(List.of(false)));
    assertThat(
        KEYS_OF_SLOT.values().stream().map(keys -> Math.round(keys / 100f)).toList(),
        containsInAnyOrder(1, 1, 1, 1, 1, 1));
  }

  private static int[] groupsOf(int shards, int keyGroups) {
    int[] keys = ShardPlacement.keysOf(shards, keyGroups);
    assertThat(Arrays.stream(keys).distinct().count(), is((long) shards));
    return Arrays.stream(keys)
        .map(
            key ->
                KeyGroupRangeAssignment.assignToKeyGroup(
                    FlinkKey.of(key, VarIntCoder.of()), keyGroups))
        .toArray();
  }

  private static int busiest(int[] groups, int keyGroups, int slots) {
    int[] shardsOfSlot = new int[slots];
    for (int group : groups) {
      shardsOfSlot[
          KeyGroupRangeAssignment.computeOperatorIndexForKeyGroup(keyGroups, slots, group)]++;
    }
    return Arrays.stream(shardsOfSlot).max().orElseThrow();
  }

  private static final class CountInSlot extends DoFn<KV<Integer, WindowResult<Long>>, Void> {
    @ProcessElement
    public void process() {
      KEYS_OF_SLOT.merge(Thread.currentThread(), 1, Integer::sum);
    }
  }
}
