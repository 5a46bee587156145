package dev.mullion.aggregate;

import dev.mullion.row.Wire;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import org.apache.beam.sdk.coders.CoderException;
import org.apache.beam.sdk.coders.CustomCoder;
import org.jspecify.annotations.Nullable;

/** Encodes a version, the key's kinds and each state in turn. Savepoints hold this encoding. */
final class AccumulatorCoder extends CustomCoder<Accumulator> {
  private static final long serialVersionUID = 1;
  private static final int VERSION = 1;

  /** For each state, an aggregate that has one of its class. */
  private final AggregateFunction[] functions;

  AccumulatorCoder(AggregateFunction[] functions) {
    this.functions = functions;
  }

  @Override
  public void encode(Accumulator accumulator, OutputStream out) throws IOException {
    out.write(VERSION);
    Wire.writeSigned(accumulator.keyKinds, out);
    for (State state : accumulator.states) {
      state.encode(out);
    }
  }

  @Override
  public Accumulator decode(InputStream in) throws IOException {
    int version = Wire.readByte(in);
    if (version != VERSION) {
      throw new CoderException("aggregates are stored in format " + version + ", not " + VERSION);
    }
    Accumulator accumulator = Accumulator.empty(functions);
    accumulator.keyKinds = Wire.readSigned(in);
    for (State state : accumulator.states) {
      state.decode(in);
    }
    return accumulator;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof AccumulatorCoder that && Arrays.equals(functions, that.functions);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(functions);
  }
}
