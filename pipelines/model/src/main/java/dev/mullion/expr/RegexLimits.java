package dev.mullion.expr;

import dev.mullion.row.Values;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Refuses a pattern that RE2/J could not compile in good time. It writes out each counted repeat,
 * so nested ones multiply, and it has no limit of its own.
 */
public final class RegexLimits {
  static final int LONGEST = 50_000;

  /** Quoted text, an escape, a class, a count, or any one character. */
  private static final Pattern PART =
      Pattern.compile(
          "(?<quoted>\\\\Q.*?(?:\\\\E|$))|\\\\[pPx]\\{[^}]{0,40}}|\\\\."
              + "|\\[\\^?+]?+(?:\\[:\\^?\\w{1,9}:]|\\\\.|[^]])*+]?"
              + "|\\{(?<least>\\d{1,4})(?:,(?<most>\\d{1,4})?)?}|.",
          Pattern.DOTALL);

  private RegexLimits() {}

  public static void check(String pattern) {
    Deque<Long> starts = new ArrayDeque<>();
    long size = 0;
    long lastStart = 0;
    for (Matcher part = PART.matcher(pattern); part.find(); ) {
      if (part.group("least") != null) {
        int count = Integer.parseInt(part.group(part.group("most") != null ? "most" : "least"));
        size += (size - lastStart) * Math.max(0, count - 1);
      } else if (part.group().equals("(")) {
        starts.push(size++);
      } else if (part.group().equals(")") && !starts.isEmpty()) {
        lastStart = starts.pop();
      } else {
        size += part.group("quoted") != null ? part.group().length() : 1;
        lastStart = size - 1;
      }
      if (size > LONGEST || starts.size() > Values.MAX_NESTING) {
        throw new ExpressionException(
            "a pattern has at most 50,000 characters with its repeats written out, and nests at most %d deep; use + or * in place of large counts"
                .formatted(Values.MAX_NESTING));
      }
    }
  }
}
