package dev.mullion.transforms.accumulator;

import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The last inputs in event order, for {@code lag}: the newest, and as many before it as the lag is
 * long. An input is a list of a value, which may be null, and that length.
 */
@Internal
public final class Recent implements AggregateState {
  public static final int MAX_LAG = 1_000;

  private final ValueKind kind;
  private final List<Placed> oldestFirst = new ArrayList<>();

  Recent(ValueKind kind) {
    this.kind = kind;
  }

  /** The input for an event whose value is not known. It still takes its place among the others. */
  public static List<?> gap(Object length) {
    return Arrays.asList(null, length, true);
  }

  public @Nullable Object lagged() {
    return reachesBack() ? oldest().get(0) : null;
  }

  /** Whether it has had as many inputs as the lag needs, and the oldest is no {@link #gap}. */
  public boolean reachesBack() {
    return oldestFirst.size() == capacity() && oldest().size() == 2;
  }

  private List<?> oldest() {
    return (List<?>) oldestFirst.get(0).value();
  }

  private int capacity() {
    return oldestFirst.isEmpty() ? 1 : ((BigDecimal) oldest().get(1)).intValue() + 1;
  }

  @Override
  public void add(Object input, Event<?> event) {
    oldestFirst.add(Placed.of(input, event));
    trim();
  }

  @Override
  public void merge(AggregateState other) {
    oldestFirst.addAll(((Recent) other).oldestFirst);
    trim();
  }

  private void trim() {
    // Two sorted runs, which the sort merges in one pass.
    oldestFirst.sort((a, b) -> a.compareTo(b, kind));
    oldestFirst.subList(0, Math.max(0, oldestFirst.size() - capacity())).clear();
  }

  @Override
  public void encode(OutputStream out) throws IOException {
    Placed.encodeAll(kind, oldestFirst, out);
  }

  @Override
  public void decode(InputStream in) throws IOException {
    Placed.decodeAll(kind, in, oldestFirst);
  }
}
