package dev.mullion.flink;

import dev.mullion.transforms.engine.OpenShardsFn;
import dev.mullion.transforms.engine.SendFn;
import dev.mullion.transforms.engine.ShardFn;
import dev.mullion.transforms.engine.ShardKeys;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.beam.runners.flink.adapter.FlinkKey;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;

/**
 * Spreads a step's shards evenly over Flink's slots.
 *
 * <p>Flink hashes each key to one of a fixed number of key groups, its max parallelism, and gives
 * each slot an even range of those. So shard s of n gets the lowest key that falls in the group s/n
 * of the way along. State is stored by key, so a job keeps its number of key groups for good.
 */
final class ShardPlacement {
  /** In place of a number of key groups: each shard's key is its number, as in format 1. */
  static final int BY_NUMBER = 0;

  private ShardPlacement() {}

  /** The key groups for a job that has no state yet. */
  static int keyGroupsFor(StreamGraph graph) throws IllegalAccessException {
    int stated = graph.getExecutionConfig().getMaxParallelism();
    if (stated > 0) {
      return stated;
    }
    int parallelism =
        graph.getStreamNodes().stream().mapToInt(StreamNode::getParallelism).reduce(1, Math::max);
    return keyGroupsFor(keysIn(graph).stream().map(ShardKeys::shards).toList(), parallelism);
  }

  /** Flink's own choice, rounded up so that every shard of a step has as many groups to itself. */
  static int keyGroupsFor(List<Integer> shardsOfSteps, int parallelism) {
    int most = KeyGroupRangeAssignment.UPPER_BOUND_MAX_PARALLELISM;
    int flinks = KeyGroupRangeAssignment.computeDefaultMaxParallelism(parallelism);
    long unit = 1;
    for (int shards : shardsOfSteps) {
      unit *= shards / BigInteger.valueOf(unit).gcd(BigInteger.valueOf(shards)).intValue();
      if (unit > most) {
        return most;
      }
    }
    return (int) Math.min((flinks + unit - 1) / unit * unit, most);
  }

  static void applyTo(StreamGraph graph, int keyGroups) throws IllegalAccessException {
    for (ShardKeys keys : keysIn(graph)) {
      keys.choose(keysOf(keys.shards(), keyGroups));
    }
  }

  /** Each shard's key. Savepoints depend on these, so they can never change. */
  static int[] keysOf(int shards, int keyGroups) {
    if (keyGroups == BY_NUMBER) {
      return IntStream.range(0, shards).toArray();
    }
    int[] keys = new int[shards];
    int[] nextOfGroup =
        IntStream.range(0, keyGroups).map(group -> firstShard(group, shards, keyGroups)).toArray();
    for (int key = 0, placed = 0; placed < shards; key++) {
      int group =
          KeyGroupRangeAssignment.assignToKeyGroup(FlinkKey.of(key, VarIntCoder.of()), keyGroups);
      if (nextOfGroup[group] < firstShard(group + 1, shards, keyGroups)) {
        keys[nextOfGroup[group]++] = key;
        placed++;
      }
    }
    return keys;
  }

  /** The first shard that lies in {@code group} or a later one. */
  private static int firstShard(int group, int shards, int keyGroups) {
    return (group * shards + keyGroups - 1) / keyGroups;
  }

  private static List<ShardKeys> keysIn(StreamGraph graph) throws IllegalAccessException {
    List<ShardKeys> found = new ArrayList<>();
    for (StreamNode node : graph.getStreamNodes()) {
      Object fn = BeamOperators.doFnOf(node);
      if (fn instanceof SendFn<?> send) {
        found.add(send.sender().keys());
      } else if (fn instanceof OpenShardsFn open) {
        found.add(open.keys());
      } else if (fn instanceof ShardFn<?, ?, ?> shards) {
        found.add(shards.keys());
      }
    }
    return found;
  }
}
