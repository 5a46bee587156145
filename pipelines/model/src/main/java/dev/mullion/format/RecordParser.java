package dev.mullion.format;

import dev.mullion.column.BatchBuilder;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import java.util.Collection;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;

/** Makes a row from the text of one record. A parser belongs to one thread. */
public interface RecordParser {
  /** The fields of a text record. */
  Layout TEXT_LAYOUT = Layout.of("line");

  Row parse(String record) throws UnreadableException;

  /**
   * Begins in {@code out} the record that {@link #parse} would give, if that is quick to read from
   * the bytes, and returns whether it was.
   */
  default boolean scan(byte[] bytes, int start, int length, BatchBuilder out) {
    return false;
  }

  /** This parser, with {@code change} made to each row, however it was read. */
  default RecordParser then(UnaryOperator<Row> change) {
    return then(change, () -> true);
  }

  /** The same, but a scanned record is spared its row whenever the change is not {@code needed}. */
  default RecordParser then(UnaryOperator<Row> change, BooleanSupplier needed) {
    RecordParser first = this;
    return new RecordParser() {
      @Override
      public boolean scan(byte[] bytes, int start, int length, BatchBuilder out) {
        boolean scanned = first.scan(bytes, start, length, out);
        if (scanned && needed.getAsBoolean()) {
          out.begin(change.apply(out.row()));
        }
        return scanned;
      }

      @Override
      public Row parse(String record) throws UnreadableException {
        return change.apply(first.parse(record));
      }
    };
  }

  /** The whole record becomes the field {@code line}. */
  static RecordParser text() {
    return record -> Row.of(TEXT_LAYOUT, record);
  }

  /** The record is a JSON object, of which rows hold every member. */
  static RecordParser json() {
    return new JsonParsing(name -> true);
  }

  /** The record is a JSON object, of which rows hold only what the {@code named} fields reach. */
  static RecordParser json(Collection<String> named) {
    return new JsonParsing(JsonParsing.holdingAnyOf(named));
  }
}
