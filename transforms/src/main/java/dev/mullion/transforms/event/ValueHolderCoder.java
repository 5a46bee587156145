package dev.mullion.transforms.event;

import java.util.List;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.StructuredCoder;

/** The base of a coder for a {@code T} that holds a user's {@code V} among fields of its own. */
@Internal
public abstract class ValueHolderCoder<T, V> extends StructuredCoder<T> {
  private static final long serialVersionUID = 1;

  private final Coder<V> valueCoder;

  protected ValueHolderCoder(Coder<V> valueCoder) {
    this.valueCoder = valueCoder;
  }

  public final Coder<V> valueCoder() {
    return valueCoder;
  }

  @Override
  public final List<? extends Coder<?>> getCoderArguments() {
    return List.of(valueCoder);
  }

  @Override
  public final void verifyDeterministic() throws NonDeterministicException {
    valueCoder.verifyDeterministic();
  }
}
