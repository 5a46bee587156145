package dev.mullion.transforms.combine;

import dev.mullion.transforms.accumulator.AggregateState;
import dev.mullion.transforms.accumulator.StateShape;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.beam.sdk.coders.CustomCoder;
import org.jspecify.annotations.Nullable;

/** Encodes the states of one shape. Savepoints hold this encoding, and the name of this class. */
final class AggregateStateCoder extends CustomCoder<AggregateState> {
  private static final long serialVersionUID = 1;

  private final StateShape shape;

  AggregateStateCoder(StateShape shape) {
    this.shape = shape;
  }

  @Override
  public void encode(AggregateState state, OutputStream out) throws IOException {
    state.encode(out);
  }

  @Override
  public AggregateState decode(InputStream in) throws IOException {
    AggregateState state = shape.newState();
    state.decode(in);
    return state;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof AggregateStateCoder that && shape.equals(that.shape);
  }

  @Override
  public int hashCode() {
    return shape.hashCode();
  }

  @Override
  public String toString() {
    return "AggregateStateCoder(" + shape.form() + ")";
  }
}
