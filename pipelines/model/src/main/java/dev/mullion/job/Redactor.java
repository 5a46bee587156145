package dev.mullion.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.net.URLEncoder;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.text.StringEscapeUtils;

/** Takes the values that a job read from the environment out of text. */
public final class Redactor implements Serializable {
  private static final long serialVersionUID = 1;

  /**
   * A value such as "1" occurs in any message by chance, and hiding it there would give it away.
   */
  static final int SHORTEST_HIDDEN = 4;

  /** What a whole URL or login has around its secret. */
  private static final List<String> COMMON_WORDS =
      SecretParts.wordsOf(
          "http https jdbc postgresql sqlite localhost user username password true false bearer"
              + " org apache kafka common security plain scram required");

  private final Map<String, String> placeholders = new ConcurrentHashMap<>();
  private final Set<String> publicWords = ConcurrentHashMap.newKeySet();

  public Redactor() {
    publicWords.addAll(COMMON_WORDS);
  }

  void hide(String value, String placeholder) {
    if (value.length() >= SHORTEST_HIDDEN) {
      placeholders.put(value, placeholder);
      placeholders.put(URLEncoder.encode(value, UTF_8), placeholder);
    }
  }

  /** Notes text that is there for anyone to read, such as the job file's. */
  void allow(String text) {
    publicWords.addAll(SecretParts.wordsOf(text));
  }

  /**
   * Returns {@code text} with {@code ${env:NAME}} in place of each whole value. This is for names
   * and settings, which checkpoints hold; for a failure, {@link #scrub}.
   */
  public String redact(String text) {
    return replace(text, placeholders);
  }

  /**
   * As {@link #redact}, for text that others wrote, such as a driver's error message. It also takes
   * out the values' parts, and both however they were escaped.
   */
  public String scrub(String text) {
    return scrub(text, Set.of());
  }

  /** {@code quoted} are the values in the text that the message is about. */
  String scrub(String text, Set<String> quoted) {
    Map<String, String> spellings = new HashMap<>(placeholders);
    placeholders.forEach(
        (value, placeholder) -> {
          spellings.putIfAbsent(StringEscapeUtils.escapeJava(value), placeholder);
          spellings.putIfAbsent(value.replace("\\", "\\\\").replace("\"", "\\\""), placeholder);
        });
    String scrubbed = replace(text, spellings);
    for (Map.Entry<String, String> secret : placeholders.entrySet()) {
      scrubbed =
          new SecretParts(secret.getKey(), secret.getValue(), publicWords)
              .hideIn(scrubbed, quoted.contains(secret.getKey()));
    }
    return scrubbed;
  }

  private static String replace(String text, Map<String, String> placeholders) {
    if (placeholders.isEmpty()) {
      return text;
    }
    String longestFirst =
        placeholders.keySet().stream()
            .sorted(Comparator.comparingInt(String::length).reversed())
            .map(Pattern::quote)
            .collect(Collectors.joining("|"));
    return Pattern.compile(longestFirst)
        .matcher(text)
        .replaceAll(
            found -> Matcher.quoteReplacement(placeholders.getOrDefault(found.group(), "")));
  }
}
