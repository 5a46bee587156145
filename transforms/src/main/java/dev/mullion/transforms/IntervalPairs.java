package dev.mullion.transforms;

import dev.mullion.transforms.engine.KeyContext;
import dev.mullion.transforms.engine.KeyMachine;
import dev.mullion.transforms.engine.Operation;
import dev.mullion.transforms.engine.Times;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import dev.mullion.transforms.store.PagedQueue;
import org.apache.beam.sdk.coders.Coder;

/**
 * Pairs events with {@code left + lower <= right <= left + upper}. Events come in time order, so
 * each side's queue is sorted and holds only events that can still match. The work for an event is
 * therefore the number of its pairs.
 */
record IntervalPairs<K, L, R>(
    long lower, long upper, boolean keepsUnmatched, Coder<Event<Sides<L, R>>> eventCoder)
    implements Operation<K, Sides<L, R>, Sides<L, R>> {

  @Override
  public KeyMachine<Sides<L, R>> newMachine(KeyContext<K, Sides<L, R>> context) {
    return new Machine<>(this, context);
  }

  @Override
  public String describe() {
    return "%s join between %s and %s"
        .formatted(keepsUnmatched ? "left" : "inner", Times.format(lower), Times.format(upper));
  }

  @Override
  public long outputDelay() {
    return Math.max(upper, 0);
  }

  private static final class Machine<L, R> implements KeyMachine<Sides<L, R>> {
    private final IntervalPairs<?, L, R> join;
    private final KeyContext<?, Sides<L, R>> context;
    private final PagedQueue<Event<Sides<L, R>>> lefts;
    private final PagedQueue<Event<Sides<L, R>>> rights;

    /** Every queued left event up to this time has a match. */
    private long matchedThrough = Long.MIN_VALUE;

    Machine(IntervalPairs<?, L, R> join, KeyContext<?, Sides<L, R>> context) {
      this.join = join;
      this.context = context;
      lefts = new PagedQueue<>(context.pages(), join.eventCoder());
      rights = new PagedQueue<>(context.pages(), join.eventCoder());
    }

    @Override
    public void onEvent(Event<Sides<L, R>> event) {
      if (event.value().hasLeft()) {
        onLeft(event);
      } else {
        onRight(event);
      }
    }

    private void onLeft(Event<Sides<L, R>> left) {
      long last = left.time() + join.upper();
      rights.visitWhile(right -> right.time() <= last && pair(left, right));
      if (join.upper() >= 0) {
        lefts.add(left);
      } else if (rights.isEmpty() || rights.peek().time() > last) {
        unmatched(left);
      }
    }

    private void onRight(Event<Sides<L, R>> right) {
      matchedThrough = right.time() - join.lower();
      lefts.visitWhile(left -> left.time() <= matchedThrough && pair(left, right));
      if (join.lower() <= 0) {
        rights.add(right);
      }
    }

    private boolean pair(Event<Sides<L, R>> left, Event<Sides<L, R>> right) {
      context.emitFinal(
          Sides.both(left.value().left(), right.value().right()),
          left.time(),
          left.position().pairedWith(right));
      return true;
    }

    private void unmatched(Event<Sides<L, R>> left) {
      context.countUnmatched();
      if (join.keepsUnmatched()) {
        context.emitFinal(left.value(), left.time(), left.position());
      }
    }

    @Override
    public long wakeTime() {
      return Math.min(
          leftExpiry(), rights.isEmpty() ? NEVER : rights.peek().time() - join.lower() + 1);
    }

    private long leftExpiry() {
      return lefts.isEmpty() ? NEVER : lefts.peek().time() + join.upper() + 1;
    }

    @Override
    public void onWake() {
      if (leftExpiry() > context.watermark()) {
        rights.remove();
        return;
      }
      Event<Sides<L, R>> left = lefts.remove();
      if (left.time() > matchedThrough) {
        unmatched(left);
      }
    }

    @Override
    public void write(ByteSink out) {
      lefts.write(out);
      rights.write(out);
      out.writeLong(matchedThrough);
    }

    @Override
    public void read(ByteSource in) {
      lefts.read(in);
      rights.read(in);
      matchedThrough = in.readLong();
    }
  }
}
