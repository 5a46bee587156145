package dev.mullion.sink.reconcile;

import dev.mullion.sink.Result;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import org.jspecify.annotations.Nullable;

/** Rows in state by name, each of which is needed until some time on the steps' clock. */
final class KeptRows {
  private static final int FEWEST_WRITES_TO_SWEEP = 256;

  private final StateTable table;
  private final ByteSink scratch = new ByteSink();
  private long writesUntilSweep = FEWEST_WRITES_TO_SWEEP;

  KeptRows(StateTable table) {
    this.table = table;
  }

  @Nullable Event<Result> get(String name) {
    byte[] stored = table.get(name);
    return stored == null ? null : new ByteSource(stored, Long.BYTES).read(Doubt.CODER);
  }

  void put(String name, Event<Result> row, long neededUntil) {
    scratch.reset();
    scratch.writeFixedLong(neededUntil);
    scratch.write(Doubt.CODER, row);
    table.put(name, scratch.take());
    writesUntilSweep--;
  }

  void remove(String name) {
    table.remove(name);
  }

  /** A sweep comes after as many writes as the last one left rows, so each write pays once. */
  void sweepIfDue(long time) {
    if (writesUntilSweep > 0) {
      return;
    }
    writesUntilSweep = FEWEST_WRITES_TO_SWEEP;
    table.revise(
        (name, bytes) -> {
          if (new ByteSource(bytes).readFixedLong() < time) {
            return null;
          }
          writesUntilSweep++;
          return bytes;
        });
  }
}
