package dev.mullion.embed;

import dev.mullion.flow.Count;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Field;
import dev.mullion.row.Json;
import dev.mullion.row.Rejected;
import dev.mullion.step.OutputMode;
import dev.mullion.time.BadTimeException;
import dev.mullion.time.TimeReader;
import dev.mullion.transforms.event.Event;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TupleTag;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/** Makes a Beam Row of each of a stream's rows, and rejects one that the schema cannot hold. */
final class EventsToRowsFn<V> extends DoFn<List<Event<V>>, Row> {
  static final TupleTag<Row> ROWS = new TupleTag<>("rows");
  static final TupleTag<Row> UNFIT = new TupleTag<>("unfit");

  static final Schema REJECTED =
      Rejected.LAYOUT.names().stream()
          .map(name -> Schema.Field.of(name, FieldType.STRING))
          .collect(Schema.toSchema());

  /**
   * A field of the Rows.
   *
   * @param time reads it if it holds a time as a source wrote it
   */
  record Column(Field field, FieldType type, @Nullable TimeReader time) implements Serializable {}

  private final String stream;
  private final OutputMode<V> mode;
  private final List<Column> columns;
  private final Schema schema;
  private final ZoneId zone;

  EventsToRowsFn(String stream, OutputMode<V> mode, List<Column> columns, ZoneId zone) {
    this.stream = stream;
    this.mode = mode;
    this.columns = columns;
    this.zone = zone;
    this.schema =
        columns.stream()
            .map(column -> Schema.Field.of(column.field.name(), column.type))
            .collect(Schema.toSchema());
  }

  Schema schema() {
    return schema;
  }

  @ProcessElement
  public void process(ProcessContext context) {
    long watermark = context.timestamp().getMillis();
    for (Event<V> event : context.element()) {
      dev.mullion.row.Row row = mode.rowOf(event.value());
      if (row == null) {
        continue;
      }
      // Beam's windows would drop a result whose time the watermark has passed.
      Instant timestamp = Instant.ofEpochMilli(Math.max(event.time(), watermark));
      @Nullable Object[] values = new Object[columns.size()];
      try {
        Arrays.setAll(values, i -> valueOf(row, columns.get(i)));
      } catch (BadValueException e) {
        Count.REJECTED.add(stream, 1);
        var rejected =
            new Rejected(
                Rejected.Reason.BAD_VALUE,
                String.valueOf(e.getMessage()),
                stream,
                Json.text(row, zone));
        context.outputWithTimestamp(
            UNFIT, Row.withSchema(REJECTED).attachValues(rejected.toRow().values()), timestamp);
        continue;
      }
      context.outputWithTimestamp(Row.withSchema(schema).attachValues(values), timestamp);
    }
  }

  private @Nullable Object valueOf(dev.mullion.row.Row row, Column column) {
    String name = column.field.name();
    Object value = column.field.get(row);
    try {
      if (value != null && column.time != null) {
        value = column.time.readExact(value);
      }
    } catch (BadTimeException e) {
      throw new BadValueException(name, value, String.valueOf(e.getMessage()));
    }
    return BeamValues.toBeam(value, column.type, name, zone);
  }
}
