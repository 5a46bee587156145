package dev.mullion.transforms.accumulator;

import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.Arrays;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.transforms.Combine.CombineFn;

/** The accumulator of a user's own function. */
@Internal
public final class Adapted<I, A, O> implements AggregateState {
  /** The function, and the coder of its accumulator. */
  public record UserFn<I, A, O>(CombineFn<I, A, O> fn, Coder<A> coder) implements Serializable {
    Adapted<I, A, O> newState() {
      return new Adapted<>(this);
    }

    @SuppressWarnings("unchecked") // The state is one that this made.
    public O resultOf(Object state) {
      return fn.extractOutput(((Adapted<I, A, O>) state).accumulator);
    }
  }

  private final UserFn<I, A, O> user;
  private A accumulator;

  private Adapted(UserFn<I, A, O> user) {
    this.user = user;
    this.accumulator = user.fn.createAccumulator();
  }

  @Override
  @SuppressWarnings("unchecked") // Its aggregate takes only the function's inputs.
  public void add(Object input, Event<?> event) {
    accumulator = user.fn.addInput(accumulator, (I) input);
  }

  @Override
  @SuppressWarnings("unchecked") // Only states of one shape are merged.
  public void merge(AggregateState other) {
    A theirs = ((Adapted<I, A, O>) other).accumulator;
    accumulator = user.fn.mergeAccumulators(Arrays.asList(accumulator, theirs));
  }

  @Override
  public void encode(OutputStream out) throws IOException {
    user.coder.encode(accumulator, out);
  }

  @Override
  public void decode(InputStream in) throws IOException {
    accumulator = user.coder.decode(in);
  }
}
