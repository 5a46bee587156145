package dev.mullion.source;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The two names of a row, or of what it was derived from.
 *
 * @param byOrigin made of origins as messages show them; before ids had fingerprints, they were
 *     this
 * @param unique what the row's {@code result_id} is made of
 */
public record Identity(String byOrigin, String unique) {
  /** Keys are JSON and names are letters, so the rest of a label has no control characters. */
  private static final Pattern PACKED = Pattern.compile("\1([^\2]*)\2([^\3]*)\3");

  /** Both names as one text, which a longer label may hold. Such labels sort by origin. */
  public String pack() {
    return byOrigin.equals(unique) ? unique : '\1' + byOrigin + '\2' + unique + '\3';
  }

  /** The two readings of a label that may hold {@linkplain #pack packed} names. */
  public static Identity unpack(String label) {
    if (label.indexOf('\1') < 0) {
      return new Identity(label, label);
    }
    Matcher packed = PACKED.matcher(label);
    return new Identity(packed.replaceAll("$1"), packed.replaceAll("$2"));
  }
}
