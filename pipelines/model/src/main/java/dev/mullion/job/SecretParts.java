package dev.mullion.job;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the parts of one secret in a message. Parsers cut text at its punctuation, and writers
 * escape that punctuation in many ways, but its words survive both. So a part is a run of the
 * secret's words, whatever stands between them.
 */
final class SecretParts {
  private static final String PERCENT = "%(?:25){0,4}";

  /** An escape as in most languages' strings, in HTML or in a URL, which may be escaped again. */
  private static final String ESCAPE =
      String.join(
          "|",
          "(?:\\\\|" + PERCENT + "5[cC]){1,16}(?:u\\p{XDigit}{4}|x\\p{XDigit}{2}|[nrtbf])",
          "(?:&|"
              + PERCENT
              + "26)(?:amp;){0,4}(?:#\\d{1,7}|#x\\p{XDigit}{1,6}|amp|quot|apos|lt|gt)(?:;|"
              + PERCENT
              + "3[bB])",
          PERCENT + "\\p{XDigit}{2}");

  private static final Pattern TOKEN =
      Pattern.compile("\\$\\{env:[^}]{0,200}}|" + ESCAPE + "|([\\p{L}\\p{N}]+)");
  private static final Pattern PUNCTUATION = Pattern.compile(ESCAPE + "|[^\\p{L}\\p{N}\\s]");

  /** So many letters from the start of a word are the secret cut short, and no accident. */
  private static final int SHORTEST_CUT_WORD = 8;

  private final String secret;
  private final String placeholder;
  private final Set<String> publicWords;

  /** The secret's words between spaces, and again as they are once other scripts are escaped. */
  private final String spaced;

  /** A run that has only {@code publicWords} gives nothing away, and is left. */
  SecretParts(String secret, String placeholder, Set<String> publicWords) {
    this.secret = secret;
    this.placeholder = placeholder;
    this.publicWords = publicWords;
    this.spaced =
        " %s | %s "
            .formatted(
                String.join(" ", wordsOf(secret)),
                String.join(" ", wordsOf(secret.replaceAll("\\P{ASCII}", " "))));
  }

  /** The words of {@code text}, in lower case. */
  static List<String> wordsOf(String text) {
    return find(text).stream().map(SecretParts::lower).toList();
  }

  /**
   * Puts the placeholder in place of each part.
   *
   * @param quoted whether the message is about text that holds the secret, so that even a short or
   *     ordinary word of it is no accident
   */
  String hideIn(String text, boolean quoted) {
    List<MatchResult> words = find(text);
    StringBuilder hidden = new StringBuilder();
    int copied = 0;
    for (int first = 0; first < words.size(); ) {
      int after = endOfRun(text, words, first);
      List<MatchResult> run = words.subList(first, after);
      if (!run.isEmpty() && givesAway(text, run, quoted)) {
        int start = run.get(0).start();
        while (start > copied && isOwnMark(text.charAt(start - 1))) {
          start--;
        }
        hidden.append(text, copied, start).append(placeholder);
        copied = endOfMarks(text, run.get(run.size() - 1).end());
      }
      first = Math.max(after, first + 1);
    }
    return hidden.append(text, copied, text.length()).toString();
  }

  private int endOfRun(String text, List<MatchResult> words, int first) {
    StringBuilder run = new StringBuilder(" ");
    int at = 0;
    for (int next = first; next < words.size(); next++) {
      MatchResult word = words.get(next);
      String letters = lower(word);
      at = spaced.indexOf(run.append(letters).append(' ').toString(), at);
      if (at < 0) {
        boolean isCut = letters.length() >= SHORTEST_CUT_WORD || text.startsWith("...", word.end());
        return isCut && spaced.contains(run.substring(0, run.length() - 1)) ? next + 1 : next;
      }
    }
    return words.size();
  }

  private boolean givesAway(String text, List<MatchResult> run, boolean quoted) {
    int letters = run.stream().mapToInt(word -> word.end() - word.start()).sum();
    if (run.stream().map(SecretParts::lower).allMatch(publicWords::contains)) {
      return false;
    }
    if (quoted) {
      return letters > 1;
    }
    return letters >= Redactor.SHORTEST_HIDDEN && !(run.size() == 1 && isProse(text, run.get(0)));
  }

  /** Hiding a plain word in the middle of a sentence would tell the reader that it is secret. */
  private static boolean isProse(String text, MatchResult word) {
    return word.start() >= 2
        && word.end() + 2 <= text.length()
        && text.substring(word.start() - 2, word.end() + 2).matches("[a-z] [a-z]{1,10} [a-z]");
  }

  private int endOfMarks(String text, int from) {
    Matcher mark = PUNCTUATION.matcher(text);
    int end = from;
    while (mark.region(end, text.length()).lookingAt()
        && !text.startsWith("${env:", end)
        && (mark.end() > end + 1 || isOwnMark(text.charAt(end)))) {
      end = mark.end();
    }
    return end;
  }

  private boolean isOwnMark(char c) {
    return !Character.isLetterOrDigit(c)
        && !Character.isWhitespace(c)
        && (c == '\\' || secret.indexOf(c) >= 0);
  }

  private static List<MatchResult> find(String text) {
    return TOKEN.matcher(text).results().filter(token -> token.start(1) >= 0).toList();
  }

  private static String lower(MatchResult word) {
    return word.group().toLowerCase(Locale.ROOT);
  }
}
