package dev.mullion.transforms.coder;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.beam.model.pipeline.v1.SchemaApi;
import org.apache.beam.sdk.coders.ByteArrayCoder;
import org.apache.beam.sdk.coders.CustomCoder;
import org.apache.beam.sdk.coders.RowCoder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.SchemaTranslation;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/** Writes each Row after its schema, for Rows whose schema is not known before the run. */
final class AnyRowCoder extends CustomCoder<Row> {
  private static final long serialVersionUID = 1;

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Known(byte[] schema, RowCoder coder) {}

  // Beam generates a class for each RowCoder that it is asked for.
  private final transient Map<Schema, Known> written = new ConcurrentHashMap<>();
  private final transient Map<ByteBuffer, RowCoder> read = new ConcurrentHashMap<>();

  private Object readResolve() {
    return new AnyRowCoder();
  }

  @Override
  public void encode(Row row, OutputStream out) throws IOException {
    Known known = written.computeIfAbsent(row.getSchema(), AnyRowCoder::describe);
    ByteArrayCoder.of().encode(known.schema, out);
    known.coder.encode(row, out);
  }

  private static Known describe(Schema schema) {
    return new Known(
        SchemaTranslation.schemaToProto(schema, true).toByteArray(), RowCoder.of(schema));
  }

  @Override
  public Row decode(InputStream in) throws IOException {
    ByteBuffer schema = ByteBuffer.wrap(ByteArrayCoder.of().decode(in));
    RowCoder coder = read.get(schema);
    if (coder == null) {
      coder =
          RowCoder.of(
              SchemaTranslation.schemaFromProto(SchemaApi.Schema.parseFrom(schema.array())));
      read.put(schema, coder);
    }
    return coder.decode(in);
  }

  @Override
  public boolean consistentWithEquals() {
    return true;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof AnyRowCoder;
  }

  @Override
  public int hashCode() {
    return AnyRowCoder.class.getName().hashCode();
  }
}
