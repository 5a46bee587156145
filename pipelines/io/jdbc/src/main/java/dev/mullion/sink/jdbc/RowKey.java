package dev.mullion.sink.jdbc;

import static java.util.Objects.requireNonNull;

import dev.mullion.job.Setting;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.row.Values;
import dev.mullion.sink.Result;
import dev.mullion.sink.deliver.Refusal;
import dev.mullion.sink.deliver.RefusedRowsException;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * {@code key}: the columns that identify a row of the table in place of {@code result_id}. Many
 * results then compete for one row, so each row records when its result was.
 */
record RowKey(List<String> fields) implements Serializable {
  static final RowKey NONE = new RowKey(List.of());

  /** The result's event time, in epoch microseconds. */
  static final String TIME = "result_time";

  /** Text that sorts as events of one time do. */
  static final String ORDER = "result_order";

  /** The order of {@link Precedence}, for the rows of one batch, as {@link #stamped} gives them. */
  static final Comparator<Row> RECENCY =
      Comparator.<Row, BigDecimal>comparing(row -> (BigDecimal) requireNonNull(row.get(TIME)))
          .thenComparing(row -> (String) requireNonNull(row.get(ORDER)));

  private static final HexFormat HEX = HexFormat.of();
  private static final int NANOS_PER_MICRO = 1_000;

  static RowKey read(Setting key) {
    List<String> fields = key.list().stream().map(Setting::text).toList();
    if (fields.isEmpty() || fields.stream().map(Layout::fold).distinct().count() < fields.size()) {
      throw key.invalid("must list each of the key's fields once, as in key: [card]");
    }
    if (fields.stream().anyMatch(ResultTable::isOwn)) {
      throw key.invalid("names a column that the sink keeps for itself; use the rows' own fields");
    }
    return new RowKey(fields);
  }

  boolean isSet() {
    return !fields.isEmpty();
  }

  /** The row with its key's columns in the form by which they compare, and with its time. */
  Row stamped(Row row, Event<Result> result) throws RefusedRowsException {
    List<String> added = new ArrayList<>(fields);
    added.addAll(List.of(TIME, ORDER));
    Layout layout = row.layout().plus(added);
    @Nullable Object[] values = row.copyValues(layout.size());
    for (String field : fields) {
      Object value = row.get(field);
      if (value == null) {
        throw new RefusedRowsException(
            Refusal.ofContent(
                "its key "
                    + field
                    + " is null, which a table's key cannot be; give it a value with coalesce"));
      }
      values[layout.indexOf(field)] =
          value instanceof BigDecimal number ? number.stripTrailingZeros() : value;
    }
    Position position = result.position();
    values[layout.indexOf(TIME)] =
        BigDecimal.valueOf(result.time() * 1_000 + position.nanos() / NANOS_PER_MICRO);
    // The revision leads, so that a later ranking of one window replaces an earlier one.
    values[layout.indexOf(ORDER)] =
        sortable(result.value().revision())
            + HEX.toHexDigits((short) (position.nanos() % NANOS_PER_MICRO))
            + sortable(position.partition())
            + sortable(position.offset())
            + HEX.formatHex(position.suffix());
    return Row.of(layout, values);
  }

  private static String sortable(long number) {
    return HEX.toHexDigits(number ^ Long.MIN_VALUE);
  }

  /** The values of a {@link #stamped} row's key. */
  List<Object> valuesOf(Row row) {
    return fields.stream().map(field -> requireNonNull(row.get(field))).toList();
  }

  /**
   * Each key's latest row, since one statement may not change a row twice. They are in the order of
   * their keys, so that two workers seldom wait for each other's locks.
   */
  List<Row> latestOf(List<Row> rows) {
    Map<String, Row> latest = new TreeMap<>();
    for (Row row : rows) {
      latest.merge(
          valuesOf(row).stream().map(Values::keyText).collect(Collectors.joining("\0")),
          row,
          BinaryOperator.maxBy(RECENCY));
    }
    return List.copyOf(latest.values());
  }
}
