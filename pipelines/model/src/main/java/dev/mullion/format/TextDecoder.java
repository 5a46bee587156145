package dev.mullion.format;

import dev.mullion.column.BatchBuilder;
import dev.mullion.row.Row;

/** Reads messages that are UTF-8 text. */
record TextDecoder(RecordParser parser) implements MessageDecoder {
  @Override
  public Row decode(byte[] message) throws UnreadableException {
    if (message.length > 4 && message[0] == 0 && message[1] == 0) {
      throw new UnreadableException(
          "the record is not text, but begins as a Schema Registry's do; set format to avro or"
              + " protobuf, with registry");
    }
    return parser.parse(
        RecordText.decode(message, 0, message.length, "have its sender write UTF-8"));
  }

  @Override
  public boolean scan(byte[] message, BatchBuilder out) {
    return message.length <= RecordText.MAX_BYTES && parser.scan(message, 0, message.length, out);
  }
}
