package dev.mullion.aggregate;

import dev.mullion.row.Json;
import dev.mullion.row.ValueCoder;
import dev.mullion.transforms.accumulator.ValueKind;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** A row's values, as the library's states hold them. */
enum RowValueKind implements ValueKind {
  /** Any value. Its order serves only to break ties. */
  ANY {
    @Override
    public int compare(Object a, Object b) {
      return Json.text(a, ZoneOffset.UTC).compareTo(Json.text(b, ZoneOffset.UTC));
    }
  },

  /** Numbers, instants and text, which come in that order where they are {@link MixedValues}. */
  ORDERED {
    @Override
    public int compare(Object a, Object b) {
      if (a instanceof BigDecimal x && b instanceof BigDecimal y) {
        return x.compareTo(y);
      } else if (a instanceof Instant x && b instanceof Instant y) {
        return x.compareTo(y);
      }
      return a instanceof String x && b instanceof String y ? x.compareTo(y) : rank(a) - rank(b);
    }
  };

  static int rank(Object value) {
    return value instanceof BigDecimal ? 0 : value instanceof Instant ? 1 : 2;
  }

  @Override
  public void encode(@Nullable Object value, OutputStream out) throws IOException {
    ValueCoder.of().encode(value, out);
  }

  @Override
  public @Nullable Object decode(InputStream in) throws IOException {
    return ValueCoder.of().decode(in);
  }
}
