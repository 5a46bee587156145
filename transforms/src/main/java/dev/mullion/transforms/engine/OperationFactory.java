package dev.mullion.transforms.engine;

import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.coders.CannotProvideCoderException;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderRegistry;

/** Makes an {@link Operation} once the input that it will run on is known. */
@Internal
public interface OperationFactory<K, V, O> {
  /**
   * What is known of the input.
   *
   * @param isBatch whether all of it comes before any result, so that nothing is early or late
   */
  record Input<V>(Coder<V> valueCoder, CoderRegistry registry, boolean isBatch) {}

  /** An operation, and the coder of its results. */
  record Made<K, V, O>(Operation<K, V, O> operation, Coder<O> outputCoder) {}

  Made<K, V, O> make(Input<V> input) throws CannotProvideCoderException;
}
