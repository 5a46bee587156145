package dev.mullion.avro;

import dev.mullion.format.RowSchema;
import dev.mullion.format.TypedFileFormat;
import dev.mullion.row.Row;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.ZoneId;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;

/** Writes a container file, with deflate, which every reader has. */
final class AvroFileWriter implements TypedFileFormat.Writer {
  private static final byte[] NO_HEADER = {};
  private static final int DEFLATE_LEVEL = 3;

  private final Schema schema;
  private final AvroOutput output;
  private final DataFileWriter<Object> file = new DataFileWriter<>(new GenericDatumWriter<>());

  AvroFileWriter(OutputStream out, RowSchema fields, ZoneId zone) throws IOException {
    schema = SchemaParts.ofRows(fields);
    output = new AvroOutput(zone);
    file.setCodec(CodecFactory.deflateCodec(DEFLATE_LEVEL)).create(schema, out);
  }

  @Override
  public void write(Row row) throws IOException {
    file.appendEncoded(ByteBuffer.wrap(output.encode(NO_HEADER, schema, row.toMap())));
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
