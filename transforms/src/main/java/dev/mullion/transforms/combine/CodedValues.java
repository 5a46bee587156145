package dev.mullion.transforms.combine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.mullion.transforms.accumulator.DecimalMath;
import dev.mullion.transforms.accumulator.ValueKind;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Arrays;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.Coder.NonDeterministicException;
import org.apache.beam.sdk.coders.DoubleCoder;
import org.apache.beam.sdk.coders.FloatCoder;
import org.apache.beam.sdk.coders.NullableCoder;
import org.apache.beam.sdk.util.CoderUtils;
import org.jspecify.annotations.Nullable;

/**
 * A user's values. Savepoints hold the names of this record and its components.
 *
 * @param comparable whether they have their natural order, and not that of their bytes
 */
record CodedValues<T>(NullableCoder<T> coder, boolean comparable) implements ValueKind {
  static <T> CodedValues<T> of(Coder<T> coder) {
    return new CodedValues<>(NullableCoder.of(coder), false);
  }

  static <T extends Comparable<? super T>> CodedValues<T> inNaturalOrder(Coder<T> coder) {
    return new CodedValues<>(NullableCoder.of(coder), true);
  }

  /** Values for {@code aggregate} to tell apart by their {@link #identityOf}. */
  static <T> CodedValues<T> identified(Coder<T> coder, String aggregate) {
    CodedValues<T> values = of(coder);
    Coder<T> bare = values.coder.getValueCoder();
    try {
      if (!(bare instanceof DoubleCoder || bare instanceof FloatCoder)) {
        bare.verifyDeterministic();
      }
    } catch (NonDeterministicException e) {
      throw new IllegalArgumentException(
          "%s tells values apart by their bytes, so their coder (%s) must be deterministic; count a field that has such a coder"
              .formatted(aggregate, coder),
          e);
    }
    return values;
  }

  /** Text that equal values share. As in a job file, the numbers 7 and 7.0 are equal. */
  String identityOf(Object value) {
    if (value instanceof String text) {
      return text;
    } else if (value instanceof BigDecimal number) {
      return DecimalMath.shortest(number).toString();
    } else if (value instanceof Double || value instanceof Float) {
      // Adding zero turns -0.0 into 0.0.
      return Double.toHexString(((Number) value).doubleValue() + 0.0);
    }
    return new String(bytesOf(value), ISO_8859_1);
  }

  @SuppressWarnings({"unchecked", "NullAway"}) // A state gives back what it was given, or null.
  T cast(@Nullable Object value) {
    return (T) value;
  }

  @Override
  public void encode(@Nullable Object value, OutputStream out) throws IOException {
    coder.encode(cast(value), out);
  }

  @Override
  public @Nullable Object decode(InputStream in) throws IOException {
    return coder.decode(in);
  }

  @Override
  @SuppressWarnings("unchecked") // inNaturalOrder takes only comparable values.
  public int compare(Object a, Object b) {
    return comparable
        ? ((Comparable<Object>) a).compareTo(b)
        : Arrays.compareUnsigned(bytesOf(a), bytesOf(b));
  }

  private byte[] bytesOf(Object value) {
    try {
      return CoderUtils.encodeToByteArray(coder.getValueCoder(), cast(value));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
