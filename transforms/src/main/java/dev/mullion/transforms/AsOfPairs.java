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
import org.jspecify.annotations.Nullable;

/**
 * Pairs each left event with the last right event that is from {@code minAge} to {@code maxAge}
 * older.
 *
 * @param maxAge null if a right event never grows too old
 */
record AsOfPairs<K, L, R>(long minAge, @Nullable Long maxAge, Coder<Event<Sides<L, R>>> eventCoder)
    implements Operation<K, Sides<L, R>, Sides<L, R>> {

  @Override
  public KeyMachine<Sides<L, R>> newMachine(KeyContext<K, Sides<L, R>> context) {
    return new Machine<>(this, context);
  }

  @Override
  public String describe() {
    return "as-of join, aged from %s to %s"
        .formatted(Times.format(minAge), maxAge == null ? "any" : Times.format(maxAge));
  }

  private static final class Machine<L, R> implements KeyMachine<Sides<L, R>> {
    private final AsOfPairs<?, L, R> join;
    private final KeyContext<?, Sides<L, R>> context;

    /** Left events of one exact time, since a right event of that time may come after them. */
    private final PagedQueue<Event<Sides<L, R>>> lefts;

    /** Right events that have not reached the least age. */
    private final PagedQueue<Event<Sides<L, R>>> tooYoung;

    private @Nullable Event<Sides<L, R>> current;

    Machine(AsOfPairs<?, L, R> join, KeyContext<?, Sides<L, R>> context) {
      this.join = join;
      this.context = context;
      lefts = new PagedQueue<>(context.pages(), join.eventCoder());
      tooYoung = new PagedQueue<>(context.pages(), join.eventCoder());
    }

    @Override
    public void onEvent(Event<Sides<L, R>> event) {
      if (!lefts.isEmpty() && lefts.peek().position().nanos() < event.position().nanos()) {
        answerLefts();
      }
      if (event.value().hasLeft()) {
        lefts.add(event);
      } else if (join.minAge() > 0) {
        tooYoung.add(event);
      } else {
        current = event;
      }
    }

    private void answerLefts() {
      while (!lefts.isEmpty()) {
        Event<Sides<L, R>> left = lefts.remove();
        Sides<L, R> result = left.value();
        if (current == null) {
          context.countUnmatched();
        } else {
          result = Sides.both(result.left(), current.value().right());
        }
        context.emitFinal(result, left.time(), left.position());
      }
    }

    @Override
    public long wakeTime() {
      return lefts.isEmpty() ? Math.min(comingOfAge(), expiry()) : lefts.peek().time() + 1;
    }

    private long comingOfAge() {
      return tooYoung.isEmpty() ? NEVER : tooYoung.peek().time() + join.minAge();
    }

    private long expiry() {
      Long maxAge = join.maxAge();
      if (current == null) {
        return NEVER;
      }
      return maxAge == null ? END : current.time() + maxAge + 1;
    }

    @Override
    public void onWake() {
      if (!lefts.isEmpty()) {
        answerLefts();
      } else {
        current = comingOfAge() <= expiry() ? tooYoung.remove() : null;
      }
    }

    @Override
    public void write(ByteSink out) {
      lefts.write(out);
      tooYoung.write(out);
      out.writeNullable(current, event -> out.write(join.eventCoder(), event));
    }

    @Override
    public void read(ByteSource in) {
      lefts.read(in);
      tooYoung.read(in);
      current = in.readNullable(() -> in.read(join.eventCoder()));
    }
  }
}
