package dev.mullion.avro;

import dev.mullion.format.RecordLimits;
import dev.mullion.row.BadValueException;
import dev.mullion.row.RowBuilder;
import dev.mullion.row.ValueSink;
import dev.mullion.row.Values;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Compiles schemas into readers of their values, or into steps that only pass them. */
final class AvroValues {
  /** Reads one value, and gives it to {@code out} unless it is only to be passed. */
  interface Reader {
    /** A {@link BadValueException} is thrown only once the value has been passed. */
    void read(AvroInput in, ValueSink out) throws IOException;
  }

  private final ZoneId zone;
  private final RecordLimits limits;
  private final RowBuilder holder = new RowBuilder();

  /** By the record's name. One may hold itself, and many may share one. */
  private final Map<String, Reader> records = new HashMap<>();

  private final Map<String, Reader> passedRecords = new HashMap<>();

  AvroValues(ZoneId zone, RecordLimits limits) {
    this.zone = zone;
    this.limits = limits;
  }

  Reader reader(Schema schema, String field, int depth) throws IOException {
    requireShallow(depth);
    return switch (schema.getType()) {
      case UNION -> {
        List<Reader> branches = new ArrayList<>();
        for (Schema branch : schema.getTypes()) {
          branches.add(reader(branch, field, depth));
        }
        yield union(branches);
      }
      case ARRAY -> list(reader(schema.getElementType(), field, depth + 1));
      case MAP ->
          map(
              reader(Schema.create(Schema.Type.STRING), field, depth),
              reader(schema.getValueType(), field, depth + 1));
      case RECORD -> record(schema, depth);
      default -> AvroScalar.of(schema, field, zone).reader();
    };
  }

  /** A reader that gives nothing. */
  Reader passer(Schema schema, int depth) throws IOException {
    requireShallow(depth);
    return switch (schema.getType()) {
      case NULL -> (in, out) -> {};
      case BOOLEAN -> (in, out) -> in.readBoolean();
      case INT, LONG, ENUM -> (in, out) -> in.readLong();
      case FLOAT -> (in, out) -> in.pass(Float.BYTES);
      case DOUBLE -> (in, out) -> in.pass(Double.BYTES);
      case STRING, BYTES -> (in, out) -> in.pass(in.readLong());
      case FIXED -> (in, out) -> in.pass(schema.getFixedSize());
      case UNION -> {
        List<Reader> branches = new ArrayList<>();
        for (Schema branch : schema.getTypes()) {
          branches.add(passer(branch, depth));
        }
        yield union(branches);
      }
      case ARRAY -> passItems(passer(schema.getElementType(), depth + 1));
      case MAP ->
          passItems(
              passAll(
                  List.of(
                      passer(Schema.create(Schema.Type.STRING), depth),
                      passer(schema.getValueType(), depth + 1))));
      case RECORD -> passRecord(schema, depth);
    };
  }

  private static void requireShallow(int depth) throws IOException {
    if (depth > Values.MAX_NESTING) {
      throw RecordLimits.tooDeep("the Avro schema");
    }
  }

  private static Reader union(List<Reader> all) {
    Reader[] branches = all.toArray(Reader[]::new);
    return (in, out) -> branches[in.readIndex(branches.length)].read(in, out);
  }

  private Reader list(Reader item) {
    return (in, out) -> {
      limits.enter();
      List<@Nullable Object> items = new ArrayList<>();
      for (long left = in.readBlockCount();
          left > 0;
          left = left > 1 ? left - 1 : in.readBlockCount()) {
        items.add(valueOf(item, in));
      }
      limits.leave();
      out.value(items);
    };
  }

  private Reader map(Reader key, Reader value) {
    return (in, out) -> {
      Map<String, @Nullable Object> members = beginObject();
      for (long left = in.readBlockCount();
          left > 0;
          left = left > 1 ? left - 1 : in.readBlockCount()) {
        members.put(String.valueOf(valueOf(key, in)), valueOf(value, in));
      }
      limits.leave();
      out.value(members);
    };
  }

  private Reader record(Schema schema, int depth) throws IOException {
    Reader reader = records.get(schema.getFullName());
    if (reader != null) {
      return reader;
    }
    List<String> names = schema.getFields().stream().map(AvroSchemas::nameOf).toList();
    List<Reader> fields = new ArrayList<>();
    reader =
        (in, out) -> {
          Map<String, @Nullable Object> members = beginObject();
          for (int i = 0; i < fields.size(); i++) {
            members.put(names.get(i), valueOf(fields.get(i), in));
          }
          limits.leave();
          out.value(members);
        };
    records.put(schema.getFullName(), reader);
    for (Schema.Field field : schema.getFields()) {
      fields.add(reader(field.schema(), AvroSchemas.nameOf(field), depth + 1));
    }
    return reader;
  }

  private Map<String, @Nullable Object> beginObject() throws IOException {
    limits.enter();
    limits.spend(RecordLimits.OBJECT_BYTES);
    return new LinkedHashMap<>();
  }

  private @Nullable Object valueOf(Reader reader, AvroInput in) throws IOException {
    int start = in.position();
    Object value = null;
    try {
      reader.read(in, holder);
      value = holder.take();
    } catch (BadValueException e) {
      limits.note(e);
    }
    limits.spend(RecordLimits.VALUE_BYTES + (value instanceof String ? in.position() - start : 0));
    return value;
  }

  private Reader passItems(Reader item) {
    return (in, out) -> {
      for (long left = in.readBlockCount();
          left > 0;
          left = left > 1 ? left - 1 : in.readBlockCount()) {
        limits.spend(1);
        item.read(in, out);
      }
    };
  }

  private Reader passRecord(Schema schema, int depth) throws IOException {
    Reader reader = passedRecords.get(schema.getFullName());
    if (reader == null) {
      List<Reader> fields = new ArrayList<>();
      reader = passAll(fields);
      passedRecords.put(schema.getFullName(), reader);
      for (Schema.Field field : schema.getFields()) {
        fields.add(passer(field.schema(), depth + 1));
      }
    }
    return reader;
  }

  private Reader passAll(List<Reader> parts) {
    return (in, out) -> {
      limits.enter();
      limits.spend(parts.size());
      for (Reader part : parts) {
        part.read(in, out);
      }
      limits.leave();
    };
  }
}
