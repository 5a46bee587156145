package dev.mullion.transforms.pattern;

import dev.mullion.transforms.pattern.Term.Choice;
import dev.mullion.transforms.pattern.Term.Name;
import dev.mullion.transforms.pattern.Term.Repeat;
import dev.mullion.transforms.pattern.Term.Sequence;
import java.util.ArrayList;
import java.util.List;

/** Reads a pattern's text, and refuses one that is too large before anything is written out. */
final class PatternParser {
  private static final int MAX_SIZE = 1_000;
  private static final int MAX_DEPTH = 50;
  private static final int END = -1;

  private final String text;
  private int next;
  private int depth;

  private PatternParser(String text) {
    this.text = text;
  }

  static Term parse(String text) {
    PatternParser parser = new PatternParser(text);
    Term pattern = parser.choice();
    if (parser.peek() != END) {
      throw parser.expected("a name, | or the end");
    }
    return pattern;
  }

  private Term choice() {
    List<Term> options = new ArrayList<>();
    long size = 0;
    do {
      Term option = sequence();
      size = limited(size + option.size());
      options.add(option);
    } while (take('|'));
    return options.size() == 1 ? options.get(0) : new Choice(options);
  }

  private Term sequence() {
    List<Term> parts = new ArrayList<>();
    long size = 0;
    do {
      Term part = repeated(atom());
      size = limited(size + part.size());
      parts.add(part);
    } while (peek() == '(' || startsName(peek()));
    return parts.size() == 1 ? parts.get(0) : new Sequence(parts);
  }

  private Term atom() {
    if (take('(')) {
      if (++depth > MAX_DEPTH) {
        throw new IllegalArgumentException(
            "a pattern's brackets may be %d deep at most; remove some".formatted(MAX_DEPTH));
      }
      Term inner = choice();
      require(')');
      depth--;
      return inner;
    }
    if (!startsName(peek())) {
      throw expected("a name or (");
    }
    int start = next;
    while (next < text.length()
        && (startsName(text.charAt(next)) || Character.isDigit(text.charAt(next)))) {
      next++;
    }
    return new Name(text.substring(start, next));
  }

  private Term repeated(Term body) {
    if (take('*')) {
      return repeat(body, 0, Repeat.ENDLESS);
    }
    if (take('+')) {
      return repeat(body, 1, Repeat.ENDLESS);
    }
    if (take('?')) {
      return repeat(body, 0, 1);
    }
    if (!take('{')) {
      return body;
    }
    int min = peek() == ',' ? 0 : number();
    int max = min;
    if (take(',')) {
      max = peek() == '}' ? Repeat.ENDLESS : number();
    }
    require('}');
    if (max < Math.max(min, 1)) {
      throw new IllegalArgumentException(
          "in {n,m}, m (%d) must be at least 1 and at least n (%d); write it as in {2,5}"
              .formatted(max, min));
    }
    return repeat(body, min, max);
  }

  private Term repeat(Term body, int min, int max) {
    return new Repeat(body, min, max, !take('?'));
  }

  private int number() {
    if (!isDigit(peek())) {
      throw expected("a number");
    }
    long value = 0;
    while (next < text.length() && isDigit(text.charAt(next))) {
      value = limited(value * 10 + (text.charAt(next++) - '0'));
    }
    return (int) value;
  }

  private static long limited(long size) {
    if (size > MAX_SIZE) {
      throw new IllegalArgumentException(
          "a pattern may have 1,000 names at most once its repeats are written out, as a{3} is a a a, and this one has more; use + or *, and count the events afterwards");
    }
    return size;
  }

  private static boolean startsName(int character) {
    return character == '_' || Character.isLetter(character);
  }

  private static boolean isDigit(int character) {
    return character >= '0' && character <= '9';
  }

  private int peek() {
    while (next < text.length() && Character.isWhitespace(text.charAt(next))) {
      next++;
    }
    return next < text.length() ? text.charAt(next) : END;
  }

  private boolean take(char wanted) {
    boolean found = peek() == wanted;
    next += found ? 1 : 0;
    return found;
  }

  private void require(char wanted) {
    if (!take(wanted)) {
      throw expected(String.valueOf(wanted));
    }
  }

  private IllegalArgumentException expected(String what) {
    String found =
        peek() == END ? "ends" : "has '%c' at character %d".formatted(text.charAt(next), next + 1);
    return new IllegalArgumentException(
        "the pattern %s, where it needs %s; a pattern has names, |, brackets and * + ? {n,m}, as in fail{3,} (ok | reset)"
            .formatted(found, what));
  }
}
