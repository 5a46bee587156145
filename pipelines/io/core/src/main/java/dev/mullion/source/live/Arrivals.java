package dev.mullion.source.live;

import dev.mullion.source.read.RecordBatch;

/** Format 1: its savepoints name this coder, and Flink must find it to open them. */
final class Arrivals {
  private Arrivals() {}

  static final class ArrivalsCoder extends RecordBatch.BatchCoder {
    private static final long serialVersionUID = 1;
  }
}
