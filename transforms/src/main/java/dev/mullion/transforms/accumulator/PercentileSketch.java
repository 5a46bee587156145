package dev.mullion.transforms.accumulator;

import com.datadoghq.sketch.ddsketch.DDSketch;
import com.datadoghq.sketch.ddsketch.encoding.ByteArrayInput;
import com.datadoghq.sketch.ddsketch.encoding.GrowingByteArrayOutput;
import com.datadoghq.sketch.ddsketch.mapping.CubicallyInterpolatedMapping;
import com.datadoghq.sketch.ddsketch.mapping.IndexMapping;
import com.datadoghq.sketch.ddsketch.store.UnboundedSizeDenseStore;
import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.MathContext;
import org.apache.beam.sdk.annotations.Internal;

/**
 * A DDSketch: counts in buckets so narrow that the number at any rank is known to within 1%. No
 * buckets are ever collapsed, which would break that promise; the range of inputs bounds them.
 */
@Internal
public final class PercentileSketch implements AggregateState, Ranked {
  /** Leaves room within 1% for rounding to {@link #DIGITS}. */
  private static final IndexMapping BUCKETS = new CubicallyInterpolatedMapping(0.009);

  private static final MathContext DIGITS = new MathContext(4);
  private static final int MAX_EXPONENT = 100;

  private final DDSketch sketch = new DDSketch(BUCKETS, UnboundedSizeDenseStore::new);

  /** Whether the number is zero, or has an exponent from -100 to 100. */
  public static boolean canHold(BigDecimal number) {
    return number.signum() == 0
        || Math.abs(number.precision() - number.scale() - 1) <= MAX_EXPONENT;
  }

  @Override
  public long size() {
    return (long) sketch.getCount();
  }

  @Override
  public BigDecimal at(long index) {
    // The sketch rounds quantile * (size - 1) down; the half keeps float error from mattering.
    double quantile = Math.min(1, (index + 0.5) / (sketch.getCount() - 1));
    return new BigDecimal(sketch.getValueAtQuantile(quantile), DIGITS);
  }

  @Override
  public void add(Object input, Event<?> event) {
    sketch.accept(((BigDecimal) input).doubleValue());
  }

  @Override
  public void merge(AggregateState other) {
    sketch.mergeWith(((PercentileSketch) other).sketch);
  }

  @Override
  public void encode(OutputStream out) throws IOException {
    var bytes = GrowingByteArrayOutput.withDefaultInitialCapacity();
    sketch.encode(bytes, /* omitIndexMapping= */ true);
    Wire.writeBytes(bytes.trimmedCopy(), out);
  }

  @Override
  public void decode(InputStream in) throws IOException {
    sketch.decodeAndMergeWith(ByteArrayInput.wrap(Wire.readBytes(in)));
  }
}
