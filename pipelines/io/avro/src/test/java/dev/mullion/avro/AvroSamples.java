package dev.mullion.avro;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;

/** Schemas and values, made by Avro's own library. Single quotes stand for double ones. */
final class AvroSamples {
  private AvroSamples() {}

  static String record(String fields) {
    return ("{'type':'record','name':'Payment','fields':[" + fields + "]}").replace('\'', '"');
  }

  static Schema parse(String text) {
    return new Schema.Parser().parse(text.replace('\'', '"'));
  }

  /** {@code json} is in Avro's JSON encoding. */
  static Object datum(Schema schema, String json) throws IOException {
    return new GenericDatumReader<>(schema, schema, new GenericData())
        .read(null, DecoderFactory.get().jsonDecoder(schema, json.replace('\'', '"')));
  }

  static byte[] message(byte[] header, String schemaText, String json) throws IOException {
    Schema schema = parse(schemaText);
    var bytes = new ByteArrayOutputStream();
    bytes.write(header);
    Encoder out = EncoderFactory.get().directBinaryEncoder(bytes, null);
    new GenericDatumWriter<>(schema).write(datum(schema, json), out);
    return bytes.toByteArray();
  }
}
