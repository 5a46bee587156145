package dev.mullion.avro;

import dev.mullion.format.DataType;
import dev.mullion.format.DataType.Plain;
import dev.mullion.format.RowSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/** Builds the schemas that are written. Every field may be null, and is by default. */
final class SchemaParts {
  private SchemaParts() {}

  static Schema ofRows(RowSchema rows) {
    return record("Row", rows.fields());
  }

  /** {@code name} is for a record, and makes the names of those inside it. */
  static Schema of(DataType type, String name) {
    if (type instanceof DataType.Struct struct) {
      return record(name, struct.fields());
    } else if (type instanceof DataType.ListOf list) {
      return Schema.createArray(nullable(of(list.item(), name)));
    } else if (type instanceof DataType.MapOf map) {
      return Schema.createMap(nullable(of(map.value(), name)));
    } else if (type instanceof DataType.Decimal decimal) {
      return LogicalTypes.decimal(decimal.precision(), decimal.scale())
          .addToSchema(Schema.create(Schema.Type.BYTES));
    }
    return switch ((Plain) type) {
      case ANY -> logical(Schema.Type.STRING, AvroSchemas.JSON);
      case TEXT, DATE_TEXT -> Schema.create(Schema.Type.STRING);
      case INTEGER -> Schema.create(Schema.Type.LONG);
      case DOUBLE -> Schema.create(Schema.Type.DOUBLE);
      case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
      case TIME_MICROS -> logical(Schema.Type.LONG, "timestamp-micros");
      case TIME_NANOS -> logical(Schema.Type.LONG, "timestamp-nanos");
    };
  }

  /** A field that is null by default, under a name that Avro allows and {@code others} lack. */
  static Schema.Field field(String name, Schema nullFirst, List<Schema.Field> others) {
    String allowed = name.replaceAll("[^A-Za-z0-9_]", "_").replaceFirst("^(?=[0-9]|$)", "_");
    Set<String> taken = others.stream().map(Schema.Field::name).collect(Collectors.toSet());
    String unique = allowed;
    for (int number = 2; taken.contains(unique); number++) {
      unique = allowed + "_" + number;
    }
    Schema.Field field = new Schema.Field(unique, nullFirst, null, Schema.Field.NULL_DEFAULT_VALUE);
    if (!unique.equals(name)) {
      field.addProp(AvroSchemas.NAME_PROPERTY, name);
    }
    return field;
  }

  static Schema nullable(Schema schema) {
    return Schema.createUnion(Schema.create(Schema.Type.NULL), schema);
  }

  private static Schema record(String name, Map<String, DataType> types) {
    List<Schema.Field> fields = new ArrayList<>();
    types.forEach(
        (field, type) ->
            fields.add(field(field, nullable(of(type, name + "_" + fields.size())), fields)));
    return Schema.createRecord(name, null, "mullion", false, fields);
  }

  private static Schema logical(Schema.Type type, String logicalType) {
    Schema schema = Schema.create(type);
    schema.addProp(AvroSchemas.LOGICAL_TYPE, logicalType);
    return schema;
  }
}
