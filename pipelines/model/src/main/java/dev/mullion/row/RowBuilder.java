package dev.mullion.row;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Makes a {@link Row}, or a single value, of what a reader gives. For one thread. */
public final class RowBuilder implements ValueSink {
  private Layout layout = Layout.of();
  private @Nullable Object[] values = new Object[1];
  private int size;

  @Override
  public void begin(Layout fields) {
    layout = fields;
    values = new Object[fields.size()];
    size = 0;
  }

  /** The record that was last begun. */
  public Row row() {
    return Row.of(layout, values);
  }

  /** Takes back the one value given to a builder on which no record was begun. */
  public @Nullable Object take() {
    size = 0;
    return values[0];
  }

  @Override
  public void none() {
    value(null);
  }

  @Override
  public void ascii(byte[] bytes, int start, int length) {
    value(new String(bytes, start, length, ISO_8859_1));
  }

  @Override
  public void decimal(long unscaled, int scale) {
    value(BigDecimal.valueOf(unscaled, scale));
  }

  @Override
  public void time(long epochNanos) {
    value(Instant.ofEpochSecond(0, epochNanos));
  }

  @Override
  public void truth(boolean truth) {
    value(truth);
  }

  @Override
  public void value(@Nullable Object value) {
    values[size++] = value;
  }
}
