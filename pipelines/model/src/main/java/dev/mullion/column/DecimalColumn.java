package dev.mullion.column;

import dev.mullion.row.Decimals;
import dev.mullion.row.Field;
import java.util.Arrays;

/** For each record of a batch, an exact decimal of at most 18 digits, or a null, or a doubt. */
public final class DecimalColumn {
  /** In place of a scale. */
  public static final int NULL = -1;

  /** In place of a scale, where only the row can tell: for other text, or for more digits. */
  public static final int UNSURE = -2;

  private static final long LIMIT = Decimals.powerOfTen(Decimals.LONG_DIGITS);

  private final long[] unscaled;
  private final byte[] scales;

  DecimalColumn(int size) {
    unscaled = new long[size];
    scales = new byte[size];
  }

  static DecimalColumn of(Field field, ColumnBatch batch) {
    int[] cells = batch.cellsOf(field);
    DecimalColumn column = new DecimalColumn(cells.length);
    for (int i = 0; i < cells.length; i++) {
      if (cells[i] >= 0) {
        batch.cells.readDecimal(cells[i], column, i);
      } else {
        column.set(i, 0, cells[i] == ColumnBatch.ABSENT ? NULL : UNSURE);
      }
    }
    return column;
  }

  static DecimalColumn constant(long unscaled, int scale, int size) {
    DecimalColumn column = new DecimalColumn(size);
    Arrays.fill(column.unscaled, unscaled);
    Arrays.fill(column.scales, (byte) scale);
    return column;
  }

  public long unscaled(int index) {
    return unscaled[index];
  }

  /** From 0 to 18, or {@link #NULL} or {@link #UNSURE}. */
  public int scale(int index) {
    return scales[index];
  }

  void set(int index, long digits, int scale) {
    unscaled[index] = digits;
    scales[index] = (byte) scale;
  }

  /** Makes each number itself {@code + - *} that of {@code other}, with BigDecimal's scale. */
  void apply(char operator, DecimalColumn other) {
    for (int i = 0; i < scales.length; i++) {
      int least = Math.min(scales[i], other.scales[i]);
      if (least < 0) {
        scales[i] = (byte) least;
      } else if (operator == '*') {
        setChecked(i, product(unscaled[i], other.unscaled[i]), scales[i] + other.scales[i]);
      } else {
        int scale = Math.max(scales[i], other.scales[i]);
        long left = at(i, scale);
        long right = other.at(i, scale);
        boolean fit = left != LIMIT && right != LIMIT;
        setChecked(i, !fit ? LIMIT : operator == '+' ? left + right : left - right, scale);
      }
    }
  }

  /** The sign of each number less that of {@code other} is chosen by the three results. */
  byte[] compare(DecimalColumn other, byte ifLess, byte ifEqual, byte ifGreater) {
    byte[] truths = new byte[scales.length];
    for (int i = 0; i < truths.length; i++) {
      int least = Math.min(scales[i], other.scales[i]);
      if (least < 0) {
        truths[i] = least == NULL ? ColumnCondition.NULL : ColumnCondition.UNSURE;
        continue;
      }
      int scale = Math.max(scales[i], other.scales[i]);
      long left = at(i, scale);
      long right = other.at(i, scale);
      if (left == LIMIT || right == LIMIT) {
        truths[i] = ColumnCondition.UNSURE;
      } else {
        truths[i] = left < right ? ifLess : left == right ? ifEqual : ifGreater;
      }
    }
    return truths;
  }

  private void setChecked(int index, long digits, int scale) {
    boolean fits = Math.abs(digits) < LIMIT && scale <= Decimals.LONG_DIGITS;
    set(index, digits, fits ? scale : UNSURE);
  }

  /** The digits at a scale no less than their own, or {@link #LIMIT} if they are too many. */
  private long at(int index, int scale) {
    return product(unscaled[index], Decimals.powerOfTen(scale - scales[index]));
  }

  private static long product(long a, long b) {
    long low = a * b;
    boolean fits = Math.multiplyHigh(a, b) == (low >> 63) && low < LIMIT && low > -LIMIT;
    return fits ? low : LIMIT;
  }
}
