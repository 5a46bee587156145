package dev.mullion.parquet;

import dev.mullion.format.DataType;
import dev.mullion.format.DataType.Plain;
import dev.mullion.format.RowSchema;
import dev.mullion.row.Decimals;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.JsonType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MapType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;

/** A file's schema twice over: as its footer lists it, and as the column writers want it. */
final class WrittenSchema {
  /** The bytes of a decimal that is too long for 64 bits. They hold 38 digits. */
  static final int WIDE_DECIMAL_BYTES = 16;

  private final List<SchemaElement> elements = new ArrayList<>();
  private final MessageType message;

  WrittenSchema(RowSchema schema) {
    elements.add(new SchemaElement("row").setNum_children(schema.fields().size()));
    message = new MessageType("row", members(schema.fields()));
  }

  List<SchemaElement> elements() {
    return elements;
  }

  MessageType message() {
    return message;
  }

  static org.apache.parquet.format.Type stored(PrimitiveTypeName type) {
    return org.apache.parquet.format.Type.valueOf(
        type == PrimitiveTypeName.BINARY ? "BYTE_ARRAY" : type.name());
  }

  private List<Type> members(Map<String, DataType> fields) {
    List<Type> members = new ArrayList<>();
    fields.forEach((name, type) -> members.add(field(name, type, Type.Repetition.OPTIONAL)));
    return members;
  }

  private Type field(String name, DataType type, Type.Repetition repetition) {
    SchemaElement element = add(name, repetition);
    if (type instanceof DataType.Struct struct) {
      element.setNum_children(struct.fields().size());
      return new GroupType(repetition, name, members(struct.fields()));
    } else if (type instanceof DataType.ListOf list) {
      element
          .setNum_children(1)
          .setConverted_type(ConvertedType.LIST)
          .setLogicalType(LogicalType.LIST(new ListType()));
      add("list", Type.Repetition.REPEATED).setNum_children(1);
      Type item = field("element", list.item(), Type.Repetition.OPTIONAL);
      return new GroupType(repetition, name, new GroupType(Type.Repetition.REPEATED, "list", item));
    } else if (type instanceof DataType.MapOf map) {
      element
          .setNum_children(1)
          .setConverted_type(ConvertedType.MAP)
          .setLogicalType(LogicalType.MAP(new MapType()));
      add("key_value", Type.Repetition.REPEATED).setNum_children(2);
      Type key = field("key", Plain.TEXT, Type.Repetition.REQUIRED);
      Type value = field("value", map.value(), Type.Repetition.OPTIONAL);
      return new GroupType(
          repetition, name, new GroupType(Type.Repetition.REPEATED, "key_value", key, value));
    } else if (type instanceof DataType.Decimal decimal) {
      return decimal(element, decimal, repetition);
    }
    PrimitiveTypeName primitive = annotate(element, (Plain) type);
    element.setType(stored(primitive));
    return Types.primitive(primitive, repetition).named(name);
  }

  private SchemaElement add(String name, Type.Repetition repetition) {
    SchemaElement element =
        new SchemaElement(name).setRepetition_type(FieldRepetitionType.valueOf(repetition.name()));
    elements.add(element);
    return element;
  }

  private static Type decimal(
      SchemaElement element, DataType.Decimal decimal, Type.Repetition repetition) {
    boolean wide = decimal.precision() > Decimals.LONG_DIGITS;
    PrimitiveTypeName primitive =
        wide ? PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY : PrimitiveTypeName.INT64;
    element
        .setType(stored(primitive))
        .setPrecision(decimal.precision())
        .setScale(decimal.scale())
        .setConverted_type(ConvertedType.DECIMAL)
        .setLogicalType(LogicalType.DECIMAL(new DecimalType(decimal.scale(), decimal.precision())));
    if (wide) {
      element.setType_length(WIDE_DECIMAL_BYTES);
    }
    // The annotation makes the least and the greatest value those of signed numbers.
    return Types.primitive(primitive, repetition)
        .length(element.getType_length())
        .as(LogicalTypeAnnotation.decimalType(decimal.scale(), decimal.precision()))
        .named(element.getName());
  }

  private static PrimitiveTypeName annotate(SchemaElement element, Plain type) {
    return switch (type) {
      case INTEGER -> PrimitiveTypeName.INT64;
      case DOUBLE -> PrimitiveTypeName.DOUBLE;
      case BOOLEAN -> PrimitiveTypeName.BOOLEAN;
      case TEXT, DATE_TEXT -> {
        element
            .setConverted_type(ConvertedType.UTF8)
            .setLogicalType(LogicalType.STRING(new StringType()));
        yield PrimitiveTypeName.BINARY;
      }
      case ANY -> {
        element
            .setConverted_type(ConvertedType.JSON)
            .setLogicalType(LogicalType.JSON(new JsonType()));
        yield PrimitiveTypeName.BINARY;
      }
      case TIME_MICROS -> {
        element
            .setConverted_type(ConvertedType.TIMESTAMP_MICROS)
            .setLogicalType(time(TimeUnit.MICROS(new MicroSeconds())));
        yield PrimitiveTypeName.INT64;
      }
      case TIME_NANOS -> {
        element.setLogicalType(time(TimeUnit.NANOS(new NanoSeconds())));
        yield PrimitiveTypeName.INT64;
      }
    };
  }

  private static LogicalType time(TimeUnit unit) {
    return LogicalType.TIMESTAMP(new TimestampType(/* isAdjustedToUTC= */ true, unit));
  }
}
