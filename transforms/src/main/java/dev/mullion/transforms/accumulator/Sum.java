package dev.mullion.transforms.accumulator;

import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.util.VarInt;
import org.jspecify.annotations.Nullable;

/**
 * An exact sum, kept in a scaled long; what will not fit spills into a {@link BigDecimal}. Either
 * way the total has as many decimal places as the input with the most.
 */
@Internal
public final class Sum implements AggregateState {
  private static final int HAS_SPILLED = 2;

  private long count;
  private long unscaled;
  private int scale;
  private @Nullable BigDecimal spilled;

  long count() {
    return count;
  }

  public @Nullable BigDecimal total() {
    return count == 0 ? null : totalOrZero();
  }

  public @Nullable BigDecimal mean() {
    return count == 0 ? null : DecimalMath.divide(totalOrZero(), BigDecimal.valueOf(count));
  }

  BigDecimal totalOrZero() {
    BigDecimal held = BigDecimal.valueOf(unscaled, scale);
    return spilled == null ? held : spilled.add(held);
  }

  @Override
  public void add(Object input, Event<?> event) {
    BigDecimal number = (BigDecimal) input;
    count++;
    if (DecimalMath.fitsLong(number)) {
      addScaled(Wire.unscaledLong(number), number.scale());
    } else {
      spill(number);
    }
  }

  @Override
  public void addDecimal(long digits, int places, Event<?> event) {
    count++;
    addScaled(digits, places);
  }

  @Override
  public void merge(AggregateState other) {
    Sum that = (Sum) other;
    count += that.count;
    addScaled(that.unscaled, that.scale);
    if (that.spilled != null) {
      spill(that.spilled);
    }
  }

  private void addScaled(long digits, int places) {
    long mine = unscaled;
    long theirs = digits;
    boolean fits = true;
    if (places != scale) {
      long factor = DecimalMath.powerOfTen(Math.abs(places - scale));
      long coarser = places > scale ? mine : theirs;
      long raised = coarser * factor;
      fits = Math.multiplyHigh(coarser, factor) == (raised >> 63);
      if (places > scale) {
        mine = raised;
      } else {
        theirs = raised;
      }
    }
    long sum = mine + theirs;
    if (fits && ((mine ^ sum) & (theirs ^ sum)) >= 0) {
      unscaled = sum;
      scale = Math.max(scale, places);
    } else {
      spill(BigDecimal.valueOf(unscaled, scale));
      unscaled = digits;
      scale = places;
    }
  }

  private void spill(BigDecimal number) {
    spilled = spilled == null ? number : spilled.add(number);
  }

  @Override
  public void encode(OutputStream out) throws IOException {
    VarInt.encode(count, out);
    Wire.writeSigned(unscaled, out);
    out.write(scale);
    out.write(spilled == null ? 0 : HAS_SPILLED);
    if (spilled != null) {
      Wire.writeDecimal(spilled, out);
    }
  }

  @Override
  public void decode(InputStream in) throws IOException {
    count = VarInt.decodeLong(in);
    unscaled = Wire.readSigned(in);
    scale = Wire.readByte(in);
    spilled = Wire.readByte(in) == HAS_SPILLED ? Wire.readDecimal(in) : null;
  }
}
