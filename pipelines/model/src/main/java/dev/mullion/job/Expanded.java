package dev.mullion.job;

import static java.util.stream.Collectors.joining;

import java.util.List;

/**
 * A value with its references filled in.
 *
 * @param shown the same, with references to the environment left as they were
 * @param stretches what it is made of; none has empty text
 */
public record Expanded(String text, String shown, List<Stretch> stretches) {
  /** Where text came from. */
  public enum From {
    FILE,
    COMMAND_LINE,
    ENVIRONMENT
  }

  /** Text of one origin. */
  public record Stretch(String text, From from) {}

  static Expanded of(String text, String shown, From from) {
    return new Expanded(text, shown, text.isEmpty() ? List.of() : List.of(new Stretch(text, from)));
  }

  static Expanded written(String text) {
    return of(text, text, From.FILE);
  }

  static Expanded join(List<Expanded> parts) {
    return new Expanded(
        parts.stream().map(Expanded::text).collect(joining()),
        parts.stream().map(Expanded::shown).collect(joining()),
        parts.stream().flatMap(part -> part.stretches.stream()).toList());
  }

  /** Whether its first character came from the command line or the environment. */
  boolean startsOutside() {
    return !stretches.isEmpty() && stretches.get(0).from != From.FILE;
  }

  @Override
  public String toString() {
    return shown;
  }
}
