package dev.mullion.avro;

import dev.mullion.format.DataType;
import dev.mullion.format.SchemaInference;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.row.ValueType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Extends a schema to hold one more value. It only adds fields that are null by default and
 * branches of unions, so the result reads all that was written before, as registries demand.
 */
final class SchemaWidening {
  private static final Schema NULL = Schema.create(Schema.Type.NULL);

  /** A wide decimal's digits on either side of the point come in steps, to keep versions few. */
  private static final int DIGIT_STEP = 20;

  private SchemaWidening() {}

  /** The schema of a subject that has none yet. A field whose type is not known holds only null. */
  static Schema first(Map<String, ValueType> known) {
    Map<String, DataType> types = SchemaInference.ofEndlessOutput(known).schema().fields();
    List<Schema.Field> fields = new ArrayList<>();
    known.forEach(
        (name, type) -> {
          boolean unknown = type == ValueType.ANY || type == ValueType.LIST;
          Schema schema =
              unknown
                  ? NULL
                  : SchemaParts.nullable(
                      SchemaParts.of(Objects.requireNonNull(types.get(name)), name));
          fields.add(SchemaParts.field(name, schema, fields));
        });
    return Schema.createRecord("Row", null, "mullion", false, fields);
  }

  /** The record, with room for these members. */
  static Schema widenRecord(Schema record, Map<?, ?> members) {
    Map<Object, @Nullable Object> unplaced = new LinkedHashMap<>(members);
    List<Schema.Field> fields = new ArrayList<>();
    for (Schema.Field field : record.getFields()) {
      fields.add(
          new Schema.Field(
              field, widen(field.schema(), unplaced.remove(AvroSchemas.nameOf(field)))));
    }
    unplaced.forEach(
        (name, value) ->
            fields.add(SchemaParts.field(name.toString(), widen(NULL, value), fields)));
    Schema wider =
        Schema.createRecord(
            record.getName(), record.getDoc(), record.getNamespace(), false, fields);
    record.getAliases().forEach(wider::addAlias);
    wider.addAllProps(record);
    return wider;
  }

  private static Schema widen(Schema schema, @Nullable Object value) {
    if (AvroOutput.holds(schema, value)) {
      return schema;
    }
    List<Schema> branches = new ArrayList<>(AvroSchemas.branches(schema));
    if (value instanceof List<?> items) {
      Schema old = find(branches, Schema.Type.ARRAY);
      replace(
          branches,
          old,
          Schema.createArray(widenAll(old == null ? NULL : old.getElementType(), items)));
    } else if (value instanceof Map<?, ?> members) {
      // Nothing says which names an object will have, so it is a map unless the subject has a
      // record.
      Schema record = find(branches, Schema.Type.RECORD);
      Schema map = find(branches, Schema.Type.MAP);
      if (record != null) {
        replace(branches, record, widenRecord(record, members));
      } else {
        replace(
            branches,
            map,
            Schema.createMap(widenAll(map == null ? NULL : map.getValueType(), members.values())));
      }
    } else {
      branches.add(branchFor(value, branches));
    }
    return branches.size() == 1 ? branches.get(0) : Schema.createUnion(branches);
  }

  private static Schema widenAll(Schema schema, Collection<?> values) {
    Schema wide = schema;
    for (Object value : values) {
      wide = widen(wide, value);
    }
    return wide;
  }

  private static Schema branchFor(@Nullable Object value, List<Schema> branches) {
    if (value == null) {
      return NULL;
    }
    SchemaInference inference = SchemaInference.ofEndlessOutput(Map.of());
    inference.observe(Row.of(Layout.of("value"), value));
    Schema usual =
        SchemaParts.of(Objects.requireNonNull(inference.schema().fields().get("value")), "");
    if (find(branches, usual.getType()) == null && AvroOutput.holds(usual, value)) {
      return usual;
    } else if (value instanceof BigDecimal number) {
      return wideDecimal(number);
    } else if (find(branches, Schema.Type.STRING) == null
        && find(branches, Schema.Type.LONG) != null) {
      return Schema.create(Schema.Type.STRING);
    }
    throw new BadValueException("a time", value, "no Avro timestamp can hold");
  }

  /** A union may hold only one decimal as bytes, but any number as named types. */
  private static Schema wideDecimal(BigDecimal number) {
    int scale = roundedUp(number.scale());
    int precision = scale + roundedUp(number.precision() - number.scale());
    int bytes = BigInteger.TEN.pow(precision).bitLength() / Byte.SIZE + 1;
    Schema fixed = Schema.createFixed("Decimal_" + precision + "_" + scale, null, "mullion", bytes);
    return LogicalTypes.decimal(precision, scale).addToSchema(fixed);
  }

  private static int roundedUp(int digits) {
    return (Math.max(0, digits) / DIGIT_STEP + 1) * DIGIT_STEP;
  }

  private static @Nullable Schema find(List<Schema> branches, Schema.Type type) {
    return branches.stream().filter(branch -> branch.getType() == type).findFirst().orElse(null);
  }

  private static void replace(List<Schema> branches, @Nullable Schema old, Schema wider) {
    if (old == null) {
      branches.add(wider);
    } else {
      branches.set(branches.indexOf(old), wider);
    }
  }
}
