package dev.mullion.transforms.accumulator;

import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.util.VarInt;

/**
 * Every input, for exact percentiles. They are sorted only when one is asked for. Nearly all are
 * kept as longs at one scale, since a percentile does not show the zeros that end a fraction.
 */
@Internal
public final class Numbers implements AggregateState.Growing, Ranked {
  private static final long[] NONE = {};

  private long[] digits = NONE;
  private int count;
  private int scale;

  /** The greatest of the digits, without its sign. */
  private long largest;

  /** Those that would need more than 18 digits, or make another need them. */
  private final List<BigDecimal> others = new ArrayList<>();

  // The numbers in order, until one is added. Copies, since a checkpoint may be encoding them.
  private long[] sortedDigits = NONE;
  private List<BigDecimal> sortedWithOthers = List.of();

  void forEach(Consumer<BigDecimal> action) {
    for (int i = 0; i < count; i++) {
      action.accept(BigDecimal.valueOf(digits[i], scale));
    }
    others.forEach(action);
  }

  @Override
  public long size() {
    return count + (long) others.size();
  }

  @Override
  public BigDecimal at(long index) {
    if (others.isEmpty()) {
      if (sortedDigits.length != count) {
        sortedDigits = Arrays.copyOf(digits, count);
        Arrays.sort(sortedDigits);
      }
      return BigDecimal.valueOf(sortedDigits[(int) index], scale);
    }
    if (sortedWithOthers.size() != size()) {
      sortedWithOthers = new ArrayList<>();
      forEach(sortedWithOthers::add);
      sortedWithOthers.sort(null);
    }
    return sortedWithOthers.get((int) index);
  }

  @Override
  public void add(Object input, Event<?> event) {
    add((BigDecimal) input);
  }

  @Override
  public void addDecimal(long unscaled, int places, Event<?> event) {
    add(unscaled, places);
  }

  private void add(BigDecimal number) {
    if (DecimalMath.fitsLong(number)) {
      add(Wire.unscaledLong(number), number.scale());
    } else {
      others.add(number);
    }
  }

  private void add(long unscaled, int places) {
    if (places > scale && canRaise(largest, places - scale)) {
      long factor = DecimalMath.powerOfTen(places - scale);
      for (int i = 0; i < count; i++) {
        digits[i] *= factor;
      }
      largest *= factor;
      scale = places;
    }
    if (places > scale || !canRaise(Math.abs(unscaled), scale - places)) {
      others.add(BigDecimal.valueOf(unscaled, places));
      return;
    }
    if (count == digits.length) {
      digits = Arrays.copyOf(digits, 2 * count + 1);
    }
    digits[count] = unscaled * DecimalMath.powerOfTen(scale - places);
    largest = Math.max(largest, Math.abs(digits[count++]));
  }

  private static boolean canRaise(long magnitude, int places) {
    return magnitude < DecimalMath.powerOfTen(DecimalMath.LONG_DIGITS - places);
  }

  @Override
  public void merge(AggregateState other) {
    Numbers that = (Numbers) other;
    for (int i = 0; i < that.count; i++) {
      add(that.digits[i], that.scale);
    }
    others.addAll(that.others);
  }

  @Override
  public void encode(OutputStream out) throws IOException {
    VarInt.encode(count + others.size(), out);
    for (int i = 0; i < count; i++) {
      Wire.writeDecimal(digits[i], scale, out);
    }
    for (BigDecimal number : others) {
      Wire.writeDecimal(number, out);
    }
  }

  @Override
  public void decode(InputStream in) throws IOException {
    for (int left = VarInt.decodeInt(in); left > 0; left--) {
      add(Wire.readDecimal(in));
    }
  }

  @Override
  public Tally newTally() {
    return new RankTree();
  }
}
