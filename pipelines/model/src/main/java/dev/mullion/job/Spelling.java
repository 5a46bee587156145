package dev.mullion.job;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Words the fix for a name that is not known. */
public final class Spelling {
  /** A comparison takes time in proportion to both lengths. */
  private static final int LONGEST_COMPARED = 200;

  private Spelling() {}

  /** Returns {@code did you mean "window"?} if a known name is close, and otherwise lists them. */
  public static String suggest(String found, Collection<String> known) {
    return nearest(found, known)
        .map(name -> "did you mean \"" + name + "\"?")
        .orElse(known.isEmpty() ? "there are none" : "use one of: " + String.join(", ", known));
  }

  /** The known name that {@code found} is most likely a slip for. */
  public static Optional<String> nearest(String found, Collection<String> known) {
    if (found.length() > LONGEST_COMPARED) {
      return Optional.empty();
    }
    int tolerated = Math.max(1, found.length() / 3);
    return known.stream()
        .filter(name -> Math.abs(name.length() - found.length()) <= tolerated)
        .filter(name -> distance(found, name) <= tolerated)
        .min(Comparator.comparingInt(name -> distance(found, name)));
  }

  private static int distance(String a, String b) {
    return new DamerauLevenshteinDistance()
        .apply(a.toLowerCase(Locale.ROOT), b.toLowerCase(Locale.ROOT));
  }
}
