package dev.mullion.avro;

import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.mullion.format.DataType;
import dev.mullion.format.RecordLimits;
import dev.mullion.registry.RegisteredSchema;
import dev.mullion.row.Decimals;
import dev.mullion.row.Values;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** Parses schemas, and reads what this module notes in those that it writes. */
final class AvroSchemas {
  /** A field's own name, where that is not one that Avro allows. */
  static final String NAME_PROPERTY = "mullion.name";

  static final String LOGICAL_TYPE = "logicalType";

  /** The logical type of text that spells values of several types. Other readers see the text. */
  static final String JSON = "json";

  private AvroSchemas() {}

  static Schema parse(String text) throws IOException {
    return parse(List.of(), text);
  }

  static Schema parse(RegisteredSchema schema) throws IOException {
    return parse(schema.references().values(), schema.text());
  }

  private static Schema parse(Collection<String> references, String text) throws IOException {
    // Neither a name nor a default bears on reading, and old writers checked neither.
    Schema.Parser parser =
        new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
    try {
      references.forEach(parser::parse);
      return parser.parse(text);
    } catch (StackOverflowError e) {
      throw RecordLimits.tooDeep("the Avro schema");
    } catch (RuntimeException e) {
      if (ExceptionUtils.indexOfType(e, StreamConstraintsException.class) >= 0) {
        throw RecordLimits.tooDeep("the Avro schema");
      }
      String why =
          e.getCause() instanceof IOException
              ? "it is not JSON"
              : Values.describe(String.valueOf(e.getMessage()));
      throw new IOException("the Avro schema is not valid: " + why);
    }
  }

  static String nameOf(Schema.Field field) {
    return Values.composed(Objects.requireNonNullElse(field.getProp(NAME_PROPERTY), field.name()));
  }

  static String logicalType(Schema schema) {
    return Objects.requireNonNullElse(schema.getProp(LOGICAL_TYPE), "");
  }

  /** The precision and scale of a decimal, or null if the schema is of something else. */
  static DataType.@Nullable Decimal decimal(Schema schema) {
    boolean holdsBytes =
        schema.getType() == Schema.Type.BYTES || schema.getType() == Schema.Type.FIXED;
    if (!holdsBytes || !logicalType(schema).equals("decimal")) {
      return null;
    }
    return new DataType.Decimal(
        number(schema, "precision", Decimals.MAX_DIGITS), number(schema, "scale", 0));
  }

  private static int number(Schema schema, String property, int usual) {
    return NumberUtils.toInt(String.valueOf(schema.getObjectProp(property)), usual);
  }

  /** The nanoseconds in one unit of a timestamp, or 0 if the schema is of something else. */
  static long timeUnit(Schema schema) {
    if (schema.getType() != Schema.Type.LONG) {
      return 0;
    }
    return switch (logicalType(schema)) {
      case "timestamp-millis", "local-timestamp-millis" -> 1_000_000;
      case "timestamp-micros", "local-timestamp-micros" -> 1_000;
      case "timestamp-nanos", "local-timestamp-nanos" -> 1;
      default -> 0;
    };
  }

  static List<Schema> branches(Schema schema) {
    return schema.isUnion() ? schema.getTypes() : List.of(schema);
  }
}
