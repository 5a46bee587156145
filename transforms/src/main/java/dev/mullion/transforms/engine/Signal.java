package dev.mullion.transforms.engine;

import org.apache.beam.sdk.annotations.Internal;

/** A message to a step's shards. It travels as a block too short to hold a record. */
@Internal
public enum Signal {
  /**
   * Makes the shard set its timers, so that it holds the watermark before it has any event. A
   * search for the watermark sends its hints as these.
   */
  OPEN(0),

  /** Says that events follow which only the restored watermark can judge; see {@link Backlog}. */
  AWAIT_WATERMARK(1);

  private final int length;

  Signal(int length) {
    this.length = length;
  }

  public void sendToAll(int shards, BlockWriter.Outlet outlet) {
    for (int shard = 0; shard < shards; shard++) {
      outlet.send(shard, block());
    }
  }

  byte[] block() {
    return new byte[length];
  }

  boolean is(byte[] block) {
    return block.length == length;
  }
}
