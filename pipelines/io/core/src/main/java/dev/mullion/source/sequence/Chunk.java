package dev.mullion.source.sequence;

import dev.mullion.source.read.RecordBatch;

/** Format 1: a replay's savepoint names this coder, and Flink must find it to open that. */
final class Chunk {
  private Chunk() {}

  static final class ChunkCoder extends RecordBatch.BatchCoder {
    private static final long serialVersionUID = 1;
  }
}
