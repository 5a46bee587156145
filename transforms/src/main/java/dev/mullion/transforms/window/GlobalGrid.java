package dev.mullion.transforms.window;

import dev.mullion.transforms.engine.KeyMachine;
import dev.mullion.transforms.engine.Slice;
import dev.mullion.transforms.event.Event;

/** One window, which ends with the input. */
final class GlobalGrid extends Grid {
  @Override
  public long startOf(long end) {
    return Event.MIN_TIME;
  }

  @Override
  public boolean overlaps() {
    return false;
  }

  @Override
  Slice findSlice(long time) {
    return new Slice(Event.MIN_TIME, KeyMachine.END, KeyMachine.END, KeyMachine.END);
  }
}
