package dev.mullion.aggregate;

import dev.mullion.transforms.accumulator.StateShape;
import dev.mullion.transforms.accumulator.Wire;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.beam.sdk.coders.CoderException;
import org.apache.beam.sdk.coders.CustomCoder;
import org.jspecify.annotations.Nullable;

/** Encodes a version, the key's kinds and each state in turn. Savepoints hold this encoding. */
final class AccumulatorCoder extends CustomCoder<Accumulator> {
  private static final long serialVersionUID = 1;
  private static final int VERSION = 1;

  private final StateShape shape;

  AccumulatorCoder(StateShape shape) {
    this.shape = shape;
  }

  @Override
  public void encode(Accumulator accumulator, OutputStream out) throws IOException {
    out.write(VERSION);
    Wire.writeSigned(accumulator.keyKinds, out);
    accumulator.encode(out);
  }

  @Override
  public Accumulator decode(InputStream in) throws IOException {
    int version = Wire.readByte(in);
    if (version != VERSION) {
      throw new CoderException("aggregates are stored in format " + version + ", not " + VERSION);
    }
    Accumulator accumulator = new Accumulator(shape.newParts());
    accumulator.keyKinds = Wire.readSigned(in);
    accumulator.decode(in);
    return accumulator;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof AccumulatorCoder that && shape.equals(that.shape);
  }

  @Override
  public int hashCode() {
    return shape.hashCode();
  }
}
