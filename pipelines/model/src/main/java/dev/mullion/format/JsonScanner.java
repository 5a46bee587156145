package dev.mullion.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.mullion.column.BatchBuilder;
import dev.mullion.row.Decimals;
import dev.mullion.row.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads the usual JSON record straight from its bytes. It checks all of the record, and takes only
 * what it is sure of: ASCII, with wanted members that are plain strings, short decimals, truth
 * values or null. Any other record, valid or not, is left to {@link JsonParsing}.
 */
final class JsonScanner {
  private static final int UNSURE = -1;
  private static final Layout NOT_YET_KNOWN = Layout.of();
  private static final int MOST_NESTING = 16;
  private static final int MOST_NAME_BYTES = 256;

  /** Bounds the memory and the search when every record brings new names. */
  private static final int MOST_MEMBERS = 1_024;

  private static final int MOST_ALTERNATIVES = 16;

  /** A member, after those before it in some record. Records of one shape follow one path. */
  private static final class Member {
    /** With its closing quote, so that a match needs no search for the name's end. */
    final byte[] name;

    final boolean wanted;

    /** The wanted members up to this one. */
    final List<String> fields;

    final List<Member> next = new ArrayList<>(1);
    @Nullable Layout layout;

    Member(byte[] name, boolean wanted, List<String> fields) {
      this.name = name;
      this.wanted = wanted;
      this.fields = fields;
    }
  }

  private final Predicate<String> wanted;
  private final Member root = new Member(new byte[0], false, List.of());
  private int members;
  private byte[] bytes = {};
  private int end;

  JsonScanner(Predicate<String> wanted) {
    this.wanted = wanted;
  }

  /** Begins the record in {@code out} with its values, and returns whether it is usual. */
  boolean scan(byte[] record, int start, int length, BatchBuilder out) {
    out.begin(NOT_YET_KNOWN);
    bytes = record;
    end = start + length;
    int at = afterSpaces(start);
    if (peek(at) != '{') {
      return false;
    }
    Member member = root;
    do {
      at = afterSpaces(at + 1);
      member = peek(at) == '"' ? following(member, at + 1) : null;
      if (member == null) {
        return false;
      }
      at = afterSpaces(at + 1 + member.name.length);
      if (peek(at) != ':') {
        return false;
      }
      at = afterSpaces(at + 1);
      at = member.wanted ? read(at, out) : skip(at, 0);
      if (at == UNSURE) {
        return false;
      }
      at = afterSpaces(at);
    } while (peek(at) == ',');
    if (peek(at) != '}' || afterSpaces(at + 1) != end) {
      return false;
    }
    if (member.layout == null) {
      member.layout = Layout.of(member.fields);
    }
    out.name(member.layout);
    return true;
  }

  /** The member whose name begins at {@code at}. */
  private @Nullable Member following(Member before, int at) {
    for (int i = 0; i < before.next.size(); i++) {
      Member known = before.next.get(i);
      if (holds(known.name, at)) {
        return known;
      }
    }
    return learn(before, at);
  }

  private @Nullable Member learn(Member before, int at) {
    int quote = ByteSearch.unusualOr('\\', bytes, at, end);
    if (peek(quote) != '"'
        || quote - at > MOST_NAME_BYTES
        || members == MOST_MEMBERS
        || before.next.size() == MOST_ALTERNATIVES) {
      return null;
    }
    String name = new String(bytes, at, quote - at, ISO_8859_1);
    boolean isWanted = wanted.test(name);
    List<String> fields = before.fields;
    if (isWanted) {
      if (fields.contains(name)) {
        return null;
      }
      fields = new ArrayList<>(fields);
      fields.add(name);
    }
    Member member = new Member(Arrays.copyOfRange(bytes, at, quote + 1), isWanted, fields);
    before.next.add(member);
    members++;
    return member;
  }

  /** Gives {@code out} the value at {@code at}, and returns its end. */
  private int read(int at, BatchBuilder out) {
    int first = peek(at);
    if (first == '"') {
      int quote = ByteSearch.unusualOr('\\', bytes, at + 1, end);
      out.ascii(bytes, at + 1, quote - at - 1);
      return peek(quote) == '"' ? quote + 1 : UNSURE;
    }
    if (first == 'n') {
      out.none();
    } else if (first > '9') {
      out.truth(first == 't');
    } else {
      int after = afterNumber(at);
      if (after != UNSURE) {
        readNumber(at, after, out);
      }
      return after;
    }
    return afterWord(at);
  }

  private void readNumber(int from, int to, BatchBuilder out) {
    long digits = 0;
    int scale = 0;
    for (int at = bytes[from] == '-' ? from + 1 : from; at < to; at++) {
      if (bytes[at] == '.') {
        scale = to - at - 1;
      } else {
        digits = 10 * digits + (bytes[at] - '0');
      }
    }
    out.decimal(bytes[from] == '-' ? -digits : digits, scale);
  }

  /** Checks the value at {@code at}, and returns its end. */
  private int skip(int at, int depth) {
    int first = peek(at);
    if (first == '"') {
      return afterString(at);
    } else if (first == '{' || first == '[') {
      return depth == MOST_NESTING ? UNSURE : afterNested(at, depth + 1);
    }
    return first > '9' ? afterWord(at) : afterNumber(at);
  }

  private int afterNested(int open, int depth) {
    boolean isObject = bytes[open] == '{';
    int close = isObject ? '}' : ']';
    int at = afterSpaces(open + 1);
    if (peek(at) == close) {
      return at + 1;
    }
    while (true) {
      if (isObject) {
        at = peek(at) == '"' ? afterString(at) : UNSURE;
        if (at == UNSURE || peek(afterSpaces(at)) != ':') {
          return UNSURE;
        }
        at = afterSpaces(afterSpaces(at) + 1);
      }
      at = skip(at, depth);
      if (at == UNSURE) {
        return UNSURE;
      }
      at = afterSpaces(at);
      if (peek(at) != ',') {
        return peek(at) == close ? at + 1 : UNSURE;
      }
      at = afterSpaces(at + 1);
    }
  }

  private int afterString(int quote) {
    int at = ByteSearch.unusualOr('\\', bytes, quote + 1, end);
    while (peek(at) == '\\' && "\"\\/bfnrt".indexOf(peek(at + 1)) >= 0) {
      at = ByteSearch.unusualOr('\\', bytes, at + 2, end);
    }
    return peek(at) == '"' ? at + 1 : UNSURE;
  }

  /** An exponent is left for the caller to trip over. */
  private int afterNumber(int from) {
    int whole = peek(from) == '-' ? from + 1 : from;
    int at = afterDigits(whole);
    if (at == whole || (bytes[whole] == '0' && at > whole + 1)) {
      return UNSURE;
    }
    if (peek(at) == '.') {
      int point = at;
      at = afterDigits(point + 1);
      if (at == point + 1) {
        return UNSURE;
      }
    }
    return at - whole > Decimals.LONG_DIGITS ? UNSURE : at;
  }

  private int afterDigits(int from) {
    int at = from;
    while (at < end && bytes[at] >= '0' && bytes[at] <= '9') {
      at++;
    }
    return at;
  }

  private int afterWord(int at) {
    String word = bytes[at] == 'n' ? "null" : bytes[at] == 't' ? "true" : "false";
    for (int i = 0; i < word.length(); i++) {
      if (peek(at + i) != word.charAt(i)) {
        return UNSURE;
      }
    }
    return at + word.length();
  }

  private int afterSpaces(int from) {
    int at = from;
    for (int c = peek(at);
        c <= ' ' && (c == ' ' || c == '\t' || c == '\n' || c == '\r');
        c = peek(at)) {
      at++;
    }
    return at;
  }

  private boolean holds(byte[] expected, int at) {
    if (at + expected.length > end) {
      return false;
    }
    for (int i = 0; i < expected.length; i++) {
      if (bytes[at + i] != expected[i]) {
        return false;
      }
    }
    return true;
  }

  /** Negative past the end, and for a byte that is not ASCII. */
  private int peek(int at) {
    return at < end ? bytes[at] : UNSURE;
  }
}
