package dev.mullion.transforms.schema;

import java.util.List;
import java.util.Optional;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.values.TypeDescriptor;

/**
 * Gives a Java record a Beam schema, and with that a coder, which Beam itself does only for POJOs,
 * beans and AutoValue types.
 *
 * <pre><code>
 * &#64;DefaultSchema(RecordSchema.class)
 * record Payment(String card, long cents) {}
 * </code></pre>
 *
 * <p>Each component is a field of the same name, which is nullable unless it is a primitive. A
 * component may be a number, a boolean, a String, a byte array, an enum, a UUID, Joda's Instant,
 * java.time's Instant, Duration, LocalDate, LocalTime or LocalDateTime, another record, a type with
 * a {@code DefaultSchema}, or a List or Map of these.
 */
public final class RecordSchema extends CoderSchemaProvider {
  private static final long serialVersionUID = 1;

  public RecordSchema() {}

  @Override
  <T> Optional<SchemaCoder<T>> coderFor(TypeDescriptor<T> type) {
    if (!type.getRawType().isRecord()) {
      throw new IllegalArgumentException(
          "RecordSchema is for records, and %s is not one; use JavaFieldSchema, JavaBeanSchema or AutoValueSchema"
              .formatted(type));
    }
    if (type.hasUnresolvedParameters()) {
      return Optional.empty();
    }
    try {
      return Optional.of(RecordRows.of(type, List.of()).coder());
    } catch (FieldMapping.UnmappedException e) {
      throw new IllegalArgumentException(
          "the record %s can have no schema: %s; change that component's type, or map the elements to Rows first"
              .formatted(type, e.getMessage()),
          e);
    }
  }
}
