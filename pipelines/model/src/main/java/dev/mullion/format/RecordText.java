package dev.mullion.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.text.Normalizer;

/** Turns a record's UTF-8 bytes into text. */
public final class RecordText {
  /** The size of the largest record. */
  public static final int MAX_BYTES = 16 << 20;

  public static final String TOO_LONG = "the record is longer than the limit of 16 MiB";

  private static final int SHOWN_OF_TOO_LONG = 1_000;
  private static final char REPLACEMENT = '\ufffd';

  private RecordText() {}

  /**
   * The text with its accents composed, so that a name is one key however a system stored it.
   *
   * @param encodingFix what a user can do about bytes that are not UTF-8
   */
  public static String decode(byte[] bytes, int start, int length, String encodingFix)
      throws UnreadableException {
    if (length > MAX_BYTES) {
      throw new UnreadableException(TOO_LONG);
    }
    // This constructor is several times faster than a decoder, but marks bad bytes and goes on.
    String text = new String(bytes, start, length, UTF_8);
    if (text.indexOf(REPLACEMENT) >= 0) {
      try {
        UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, start, length));
      } catch (CharacterCodingException e) {
        throw new UnreadableException("the text is not valid UTF-8; " + encodingFix);
      }
    }
    boolean ascii = text.length() == length;
    return ascii ? text : Normalizer.normalize(text, Normalizer.Form.NFC);
  }

  /** The text to show for a rejected record, whatever its bytes are. */
  public static String raw(byte[] bytes, int start, int length) {
    return length > MAX_BYTES
        ? new String(bytes, start, SHOWN_OF_TOO_LONG, UTF_8) + "..."
        : new String(bytes, start, length, UTF_8);
  }
}
