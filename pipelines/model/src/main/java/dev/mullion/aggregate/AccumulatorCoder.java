package dev.mullion.aggregate;

import dev.mullion.row.KeyFields;
import dev.mullion.transforms.accumulator.AggregateState;
import dev.mullion.transforms.accumulator.StateGroup;
import dev.mullion.transforms.accumulator.StateShape;
import dev.mullion.transforms.accumulator.Wire;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.beam.sdk.coders.CoderException;
import org.apache.beam.sdk.coders.CustomCoder;
import org.apache.beam.sdk.util.VarInt;
import org.jspecify.annotations.Nullable;

/**
 * Encodes a version, the key's kinds and each state in turn. It reads the accumulators of every
 * {@link Generation}, and writes those of the newest. Savepoints hold this encoding.
 */
final class AccumulatorCoder extends CustomCoder<Accumulator> {
  private static final long serialVersionUID = 1;
  private static final int FIRST_GENERATION = 1;

  /** The version after which come the generation, and the oldest among the events. */
  private static final int LATER_GENERATION = 2;

  private final Generations lineage;
  private final StateShape shape;

  AccumulatorCoder(Generations lineage) {
    this.lineage = lineage;
    this.shape = lineage.shape();
  }

  @Override
  public void encode(Accumulator accumulator, OutputStream out) throws IOException {
    int generation = lineage.newest();
    out.write(generation == 0 ? FIRST_GENERATION : LATER_GENERATION);
    if (generation > 0) {
      VarInt.encode(generation, out);
      VarInt.encode(Math.min(generation, accumulator.oldest), out);
    }
    Wire.writeSigned(accumulator.keyKinds, out);
    accumulator.encode(out);
  }

  @Override
  public Accumulator decode(InputStream in) throws IOException {
    int version = Wire.readByte(in);
    if (version != FIRST_GENERATION && version != LATER_GENERATION) {
      throw new CoderException(
          "aggregates are stored in format %d, and this release reads formats up to %d"
              .formatted(version, LATER_GENERATION));
    }
    int generation = version == FIRST_GENERATION ? 0 : VarInt.decodeInt(in);
    int oldest = version == FIRST_GENERATION ? 0 : VarInt.decodeInt(in);
    Accumulator accumulator = new Accumulator(shape.newParts());
    accumulator.keyKinds = Wire.readSigned(in);
    if (accumulator.keyKinds != KeyFields.NO_KINDS) {
      accumulator.oldest = oldest;
    }
    if (generation == lineage.newest()) {
      accumulator.decode(in);
    } else {
      decodeEarlier(lineage.earlier(generation), in, accumulator.states);
    }
    return accumulator;
  }

  private static void decodeEarlier(
      Generations.Earlier earlier, InputStream in, AggregateState[] into) throws IOException {
    AggregateState stored = earlier.shape().newState();
    stored.decode(in);
    for (int slot = 0; slot < into.length; slot++) {
      if (earlier.slotOf()[slot] != Generations.ABSENT) {
        into[slot].merge(((StateGroup) stored).states[earlier.slotOf()[slot]]);
      }
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof AccumulatorCoder that && lineage.equals(that.lineage);
  }

  @Override
  public int hashCode() {
    return lineage.hashCode();
  }
}
