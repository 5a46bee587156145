package dev.mullion.transforms;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.NullableCoder;
import org.apache.beam.sdk.coders.StructuredCoder;
import org.jspecify.annotations.Nullable;

/**
 * A value from a join's left side, from its right side, or a matched pair. A side that is there may
 * hold null.
 */
public final class Sides<L, R> {
  private final boolean hasLeft;
  private final @Nullable L left;
  private final boolean hasRight;
  private final @Nullable R right;

  private Sides(boolean hasLeft, @Nullable L left, boolean hasRight, @Nullable R right) {
    this.hasLeft = hasLeft;
    this.left = left;
    this.hasRight = hasRight;
    this.right = right;
  }

  public static <L, R> Sides<L, R> ofLeft(@Nullable L left) {
    return new Sides<>(true, left, false, null);
  }

  public static <L, R> Sides<L, R> ofRight(@Nullable R right) {
    return new Sides<>(false, null, true, right);
  }

  public static <L, R> Sides<L, R> both(@Nullable L left, @Nullable R right) {
    return new Sides<>(true, left, true, right);
  }

  public static <L, R> Coder<Sides<L, R>> coder(Coder<L> leftCoder, Coder<R> rightCoder) {
    return new SidesCoder<>(leftCoder, rightCoder);
  }

  public boolean hasLeft() {
    return hasLeft;
  }

  public boolean hasRight() {
    return hasRight;
  }

  /** The left value, which every result of a join has. */
  @SuppressWarnings("NullAway") // It is null only if the input's value was.
  public L left() {
    if (!hasLeft) {
      throw new NoSuchElementException("there is no left value; ask hasLeft first");
    }
    return left;
  }

  @SuppressWarnings("NullAway") // It is null only if the input's value was.
  public R right() {
    if (!hasRight) {
      throw new NoSuchElementException("there is no right value; ask hasRight first");
    }
    return right;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Sides<?, ?> that
        && hasLeft == that.hasLeft
        && hasRight == that.hasRight
        && Objects.equals(left, that.left)
        && Objects.equals(right, that.right);
  }

  @Override
  public int hashCode() {
    return Objects.hash(hasLeft, left, hasRight, right);
  }

  @Override
  public String toString() {
    return "(" + left + ", " + right + ")";
  }

  private static final class SidesCoder<L, R> extends StructuredCoder<Sides<L, R>> {
    private static final long serialVersionUID = 1;

    // The byte before each side. Savepoints hold it.
    private static final int ABSENT = 0;
    private static final int VALUE_FOLLOWS = 1;
    private static final int NULL = 2;

    private final NullableCoder<L> leftCoder;
    private final NullableCoder<R> rightCoder;

    SidesCoder(Coder<L> leftCoder, Coder<R> rightCoder) {
      this.leftCoder = NullableCoder.of(leftCoder);
      this.rightCoder = NullableCoder.of(rightCoder);
    }

    @Override
    public void encode(Sides<L, R> sides, OutputStream out) throws IOException {
      encodeSide(sides.hasLeft, sides.left, leftCoder, out);
      encodeSide(sides.hasRight, sides.right, rightCoder, out);
    }

    private static <T> void encodeSide(
        boolean present, @Nullable T value, NullableCoder<T> coder, OutputStream out)
        throws IOException {
      if (value == null) {
        out.write(present ? NULL : ABSENT);
      } else {
        out.write(VALUE_FOLLOWS);
        coder.getValueCoder().encode(value, out);
      }
    }

    @Override
    public Sides<L, R> decode(InputStream in) throws IOException {
      int leftMark = in.read();
      L left = decodeSide(leftMark, leftCoder, in);
      int rightMark = in.read();
      R right = decodeSide(rightMark, rightCoder, in);
      return new Sides<>(leftMark != ABSENT, left, rightMark != ABSENT, right);
    }

    private static <T> @Nullable T decodeSide(int mark, NullableCoder<T> coder, InputStream in)
        throws IOException {
      if (mark < 0) {
        throw new EOFException();
      }
      return mark == VALUE_FOLLOWS ? coder.getValueCoder().decode(in) : null;
    }

    @Override
    public List<? extends Coder<?>> getCoderArguments() {
      return List.of(leftCoder, rightCoder);
    }

    @Override
    public void verifyDeterministic() throws NonDeterministicException {
      leftCoder.verifyDeterministic();
      rightCoder.verifyDeterministic();
    }
  }
}
