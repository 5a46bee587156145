package dev.mullion.flow;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.source.Fingerprint;
import dev.mullion.source.Identity;
import java.nio.ByteBuffer;
import java.util.HexFormat;

/**
 * Spells, in hexadecimal, what steps appended to a position: places in exploded lists, the names of
 * steps, and the whole positions of joined rows.
 *
 * <p>A joined row's partition numbers its source and file, which depend on how the job was run. If
 * the row has a fingerprint, the unique spelling has that instead.
 */
final class Derivation {
  private static final HexFormat HEX = HexFormat.of();

  /** A position's partition and offset. */
  private static final int HEAD_BYTES = 2 * Long.BYTES;

  private final ByteBuffer suffix;
  private final StringBuilder byOrigin = new StringBuilder();
  private final StringBuilder unique = new StringBuilder();

  private Derivation(ByteBuffer suffix) {
    this.suffix = suffix;
  }

  /** The name of the row that was derived from {@code first} by the rest of {@code suffix}. */
  static Identity of(Identity first, long end, ByteBuffer suffix) {
    Derivation derivation = new Derivation(suffix);
    derivation.addEnd(end);
    while (suffix.hasRemaining()) {
      derivation.addNext();
    }
    return new Identity(
        join(first.byOrigin(), derivation.byOrigin), join(first.unique(), derivation.unique));
  }

  /** Reads a label, and the zero byte that ends it. */
  static Identity readLabel(ByteBuffer suffix) {
    int start = suffix.position();
    int end = start;
    while (suffix.get(end) != 0) {
      end++;
    }
    byte[] label = new byte[end - start];
    suffix.get(label).position(end + 1);
    return Identity.unpack(new String(label, UTF_8));
  }

  static Fingerprint readFingerprint(ByteBuffer suffix) {
    Fingerprint fingerprint = Fingerprint.read(suffix, suffix.position());
    suffix.position(suffix.position() + Fingerprint.BYTES);
    return fingerprint;
  }

  private void addNext() {
    if (Fingerprint.isAt(suffix, suffix.position() + HEAD_BYTES)) {
      byOrigin.append(HEX.toHexDigits(suffix.getLong()));
      copy(Long.BYTES);
      Fingerprint fingerprint = readFingerprint(suffix);
      addEnd(fingerprint.end());
      unique.append(HEX.toHexDigits(fingerprint.hash()));
    } else if (isAtLabelled()) {
      copy(HEAD_BYTES);
      Identity label = readLabel(suffix);
      HEX.formatHex(byOrigin, (label.byOrigin() + '\0').getBytes(UTF_8));
      HEX.formatHex(unique, (label.unique() + '\0').getBytes(UTF_8));
    } else {
      copy(1);
    }
  }

  /** Looks at the offset too, since the number before the partition may end in 0xff. */
  private boolean isAtLabelled() {
    return suffix.remaining() > HEAD_BYTES
        && suffix.getLong(suffix.position()) == Origins.LABELLED
        && suffix.getLong(suffix.position() + Long.BYTES) == 0;
  }

  /** Where a record ends is no part of its unique name, since that may move as its file grows. */
  private void addEnd(long end) {
    if (end != 0) {
      byOrigin.append(HEX.toHexDigits(end));
    }
  }

  private void copy(int bytes) {
    for (int i = 0; i < bytes; i++) {
      byte next = suffix.get();
      HEX.toHexDigits(byOrigin, next);
      HEX.toHexDigits(unique, next);
    }
  }

  private static String join(String first, StringBuilder rest) {
    return rest.isEmpty() ? first : first + Origins.BAR + rest;
  }
}
