package dev.mullion.transforms.accumulator;

import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.MathContext;
import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.Nullable;

/** The sums of the inputs and of their squares. Being exact, they lose nothing by cancelling. */
@Internal
public final class Spread implements AggregateState {
  private final Sum values = new Sum();
  private final Sum squares = new Sum();

  /** Of a sample, so null for fewer than two values. */
  public @Nullable BigDecimal standardDeviation() {
    if (values.count() < 2) {
      return null;
    }
    BigDecimal n = BigDecimal.valueOf(values.count());
    BigDecimal variance =
        n.multiply(squares.totalOrZero())
            .subtract(values.totalOrZero().pow(2))
            .divide(n.multiply(n.subtract(BigDecimal.ONE)), MathContext.DECIMAL128);
    return DecimalMath.shortest(variance.sqrt(MathContext.DECIMAL64));
  }

  @Override
  public void add(Object input, Event<?> event) {
    BigDecimal number = (BigDecimal) input;
    values.add(number, event);
    squares.add(number.multiply(number), event);
  }

  @Override
  public void merge(AggregateState other) {
    values.merge(((Spread) other).values);
    squares.merge(((Spread) other).squares);
  }

  @Override
  public void encode(OutputStream out) throws IOException {
    values.encode(out);
    squares.encode(out);
  }

  @Override
  public void decode(InputStream in) throws IOException {
    values.decode(in);
    squares.decode(in);
  }
}
