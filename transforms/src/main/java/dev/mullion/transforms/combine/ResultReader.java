package dev.mullion.transforms.combine;

import java.io.Serializable;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.transforms.SerializableFunction;

/** Gets an aggregate's result {@code from} its state, or from the tally of many states. */
record ResultReader<OutputT>(SerializableFunction<Object, OutputT> from, Coder<OutputT> coder)
    implements Serializable {}
