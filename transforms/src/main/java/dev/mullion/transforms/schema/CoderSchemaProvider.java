package dev.mullion.transforms.schema;

import java.util.Optional;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.schemas.SchemaProvider;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.jspecify.annotations.Nullable;

/** Gives Beam the three parts of a schema from the one coder that holds them all. */
abstract class CoderSchemaProvider implements SchemaProvider {
  private static final long serialVersionUID = 1;

  /** The type's coder, or empty if this provider has no schema for it. */
  abstract <T> Optional<SchemaCoder<T>> coderFor(TypeDescriptor<T> type);

  @Override
  public <T> @Nullable Schema schemaFor(TypeDescriptor<T> type) {
    return coderFor(type).map(SchemaCoder::getSchema).orElse(null);
  }

  @Override
  public <T> @Nullable SerializableFunction<T, Row> toRowFunction(TypeDescriptor<T> type) {
    return coderFor(type).map(SchemaCoder::getToRowFunction).orElse(null);
  }

  @Override
  public <T> @Nullable SerializableFunction<Row, T> fromRowFunction(TypeDescriptor<T> type) {
    return coderFor(type).map(SchemaCoder::getFromRowFunction).orElse(null);
  }
}
