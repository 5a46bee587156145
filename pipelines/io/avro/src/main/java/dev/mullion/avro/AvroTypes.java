package dev.mullion.avro;

import dev.mullion.format.DataType;
import dev.mullion.format.DataType.Plain;
import dev.mullion.format.RecordLimits;
import dev.mullion.format.RowSchema;
import dev.mullion.row.Values;
import java.io.IOException;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.apache.avro.Schema;

/** Works out the types of a schema's rows. Use it once. */
final class AvroTypes {
  /** A few named types that each use the next twice describe billions of paths. */
  private static final int MOST_NESTED_FIELDS = 10_000;

  private final ZoneId zone;
  private final Set<String> enclosing = new HashSet<>();
  private int nestedFields;

  AvroTypes(ZoneId zone) {
    this.zone = zone;
  }

  /** Where the schema is a union, the fields are those of all its branches. */
  RowSchema ofRows(Schema schema) throws IOException {
    Map<String, DataType> fields = new LinkedHashMap<>();
    for (Schema branch : AvroSchemas.branches(schema)) {
      if (branch.getType() == Schema.Type.RECORD) {
        members(branch, 0).forEach((name, type) -> fields.merge(name, type, AvroTypes::either));
      } else if (branch.getType() != Schema.Type.NULL) {
        fields.merge(AvroRowReader.ONLY_FIELD, of(branch, 1), AvroTypes::either);
      }
    }
    return new RowSchema(fields);
  }

  private Map<String, DataType> members(Schema record, int depth) throws IOException {
    enclosing.add(record.getFullName());
    Map<String, DataType> members = new LinkedHashMap<>();
    for (Schema.Field field : record.getFields()) {
      members.put(AvroSchemas.nameOf(field), of(field.schema(), depth + 1));
    }
    enclosing.remove(record.getFullName());
    return members;
  }

  private DataType of(Schema schema, int depth) throws IOException {
    if (depth > Values.MAX_NESTING) {
      throw RecordLimits.tooDeep("the Avro schema");
    }
    return switch (schema.getType()) {
      case ARRAY -> new DataType.ListOf(of(schema.getElementType(), depth + 1));
      case MAP -> new DataType.MapOf(of(schema.getValueType(), depth + 1));
      case RECORD -> {
        nestedFields += schema.getFields().size();
        yield enclosing.contains(schema.getFullName()) || nestedFields > MOST_NESTED_FIELDS
            ? Plain.ANY
            : new DataType.Struct(members(schema, depth));
      }
      case UNION -> {
        DataType type = null;
        for (Schema branch : schema.getTypes()) {
          if (branch.getType() != Schema.Type.NULL) {
            type = type == null ? of(branch, depth) : either(type, of(branch, depth));
          }
        }
        yield type == null ? Plain.ANY : type;
      }
      default -> AvroScalar.of(schema, "", zone).type();
    };
  }

  private static DataType either(DataType one, DataType other) {
    return one.equals(other) ? one : Plain.ANY;
  }
}
