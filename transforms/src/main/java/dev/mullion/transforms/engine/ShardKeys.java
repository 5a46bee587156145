package dev.mullion.transforms.engine;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.values.KV;
import org.jspecify.annotations.Nullable;

/**
 * The key under which each shard's blocks travel and its state is stored. It is the shard's number,
 * unless a launcher that knows how its runner hashes keys has chosen others.
 */
@Internal
public final class ShardKeys implements Serializable {
  private final int shards;
  private int @Nullable [] chosen;

  ShardKeys(int shards) {
    this.shards = shards;
  }

  public int shards() {
    return shards;
  }

  /** Takes a different key for each shard. Only before the function goes to its workers. */
  public void choose(int[] keys) {
    chosen = keys.clone();
  }

  /** Whether each shard's key is still its number. */
  public boolean areNumbers() {
    return chosen == null || Arrays.equals(chosen, IntStream.range(0, shards).toArray());
  }

  KV<Integer, byte[]> address(int shard, byte[] block) {
    return KV.of(chosen == null ? shard : chosen[shard], block);
  }
}
