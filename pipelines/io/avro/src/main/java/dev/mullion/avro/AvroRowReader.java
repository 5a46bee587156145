package dev.mullion.avro;

import dev.mullion.format.Projection;
import dev.mullion.format.RecordLimits;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Layout;
import dev.mullion.row.ValueSink;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.avro.Schema;

/** Reads the values of one schema as rows, passing over the fields that nobody wants. */
final class AvroRowReader {
  /** The field of a row whose value is not a record. */
  static final String ONLY_FIELD = "value";

  private final RecordLimits limits = new RecordLimits();
  private final AvroInput message = new AvroInput();
  private final boolean isUnion;

  /** A topic with several kinds of event has a union at the top. */
  private final List<Kind> kinds = new ArrayList<>();

  private static final class Kind {
    final Layout layout;
    final AvroValues.Reader[] steps;

    Kind(Layout layout, List<AvroValues.Reader> steps) {
      this.layout = layout;
      this.steps = steps.toArray(AvroValues.Reader[]::new);
    }
  }

  AvroRowReader(Schema schema, Projection fields, ZoneId zone) throws IOException {
    isUnion = schema.isUnion();
    AvroValues values = new AvroValues(zone, limits);
    Predicate<String> keeps = fields.keeps();
    for (Schema branch : AvroSchemas.branches(schema)) {
      List<String> names = new ArrayList<>();
      List<AvroValues.Reader> steps = new ArrayList<>();
      for (Schema.Field field : fieldsOf(branch)) {
        String name = AvroSchemas.nameOf(field);
        if (keeps.test(name)) {
          names.add(name);
          steps.add(values.reader(field.schema(), name, 1));
        } else {
          steps.add(values.passer(field.schema(), 1));
        }
      }
      kinds.add(new Kind(fields.layoutOf(names), steps));
    }
  }

  private static List<Schema.Field> fieldsOf(Schema branch) {
    return switch (branch.getType()) {
      case RECORD -> branch.getFields();
      case NULL -> List.of();
      default -> List.of(new Schema.Field(ONLY_FIELD, branch));
    };
  }

  /** Reads a message that holds one value, from {@code start} to its end. */
  void readWhole(byte[] bytes, int start, ValueSink out) throws IOException {
    message.reset(bytes, start, bytes.length);
    read(message, out);
    if (!message.isAtEnd()) {
      throw AvroInput.misfit("bytes are left over after the record");
    }
    throwIfBad();
  }

  /** Reads one value. Call {@link #throwIfBad} afterwards. */
  void read(AvroInput in, ValueSink out) throws IOException {
    Kind kind = kinds.get(isUnion ? in.readIndex(kinds.size()) : 0);
    limits.begin();
    out.begin(kind.layout);
    for (AvroValues.Reader step : kind.steps) {
      try {
        step.read(in, out);
      } catch (BadValueException e) {
        limits.note(e);
        out.none();
      }
    }
  }

  /** Throws the last record's first {@link BadValueException}. */
  void throwIfBad() {
    limits.end();
  }

  int expandedBytes() {
    return limits.spent();
  }
}
