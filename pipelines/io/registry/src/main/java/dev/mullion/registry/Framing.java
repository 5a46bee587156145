package dev.mullion.registry;

import dev.mullion.format.UnreadableException;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Confluent's framing of a message: a zero byte, the schema's id in four bytes, and the data. */
public final class Framing {
  public static final int BYTES = 5;

  private Framing() {}

  public static byte[] header(int id) {
    return ByteBuffer.allocate(BYTES).put((byte) 0).putInt(id).array();
  }

  static int idOf(byte[] message) throws UnreadableException {
    if (message.length < BYTES || message[0] != 0) {
      throw new UnreadableException(
          "the record does not begin with a zero byte and a schema's id, as a Schema Registry's do; "
              + (looksLikeJson(message)
                  ? "it looks like JSON"
                  : "for records without those, give schema: FILE"));
    }
    return ByteBuffer.wrap(message).getInt(1);
  }

  /** The refusal of a message that a schema file does not describe. */
  public static UnreadableException misfit(byte[] message, IOException why) {
    String hint = "";
    if (message.length >= BYTES && message[0] == 0 && message[1] == 0) {
      hint = "; it begins as a Schema Registry's records do, and those need registry: URL";
    } else if (looksLikeJson(message)) {
      hint = "; it looks like JSON";
    }
    return new UnreadableException(why.getMessage() + hint);
  }

  private static boolean looksLikeJson(byte[] message) {
    return message.length > 1
        && message[0] == '{'
        && (message[1] == '"' || message[1] == '}' || Character.isWhitespace(message[1]));
  }
}
