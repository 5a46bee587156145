package dev.mullion.expr;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A piece of an expression's text. */
record Token(Type type, String text) {
  enum Type {
    /** A bare word: a name, a function or a keyword, depending on where it stands. */
    WORD,
    /** A name with quotes or dots. */
    NAME,
    STRING,
    NUMBER,
    SYMBOL,
    /** The {@code .qty} of {@code lines[1].qty}. */
    MEMBER,
    /** These three are {@link Phrases}. */
    TIMESTAMP,
    INTERVAL,
    TYPE,
    END
  }

  static final Token END = new Token(Type.END, "");

  private static final String WORD = "[\\pL_@$][\\pL\\pN\\pM_@$]*";
  private static final String QUOTED = "\"(?:[^\"]|\"\")*\"";
  private static final String PART = "(?:" + WORD + "|" + QUOTED + ")";
  private static final Pattern PARTS = Pattern.compile(PART);
  private static final Pattern TOKENS =
      Pattern.compile(
          "(?P<name>%s(?:\\.%s)*)".formatted(PART, PART)
              + "|(?P<string>'(?:[^']|'')*')"
              + "|(?P<number>(?:[0-9]+\\.?[0-9]*|\\.[0-9]+)(?:[eE][+-]?[0-9]+)?)"
              + "|(?P<member>(?:\\.%s)+)".formatted(PART)
              + "|(?P<stray>==|&&|--|::)"
              + "|(?P<symbol><>|<=|>=|!=|\\|\\||[-+*/%=<>(),\\[\\]])"
              + "|[^\\s\\pZ]");

  private static final String QUOTE_NAMES = "a name that holds it needs double quotes";
  private static final String STRAIGHT = "type straight quotes: 'text' or \"a name\"";
  private static final Map<String, String> FIXES =
      Map.ofEntries(
          Map.entry("==", "compare with a single ="),
          Map.entry("&&", "write AND"),
          Map.entry("!", "write NOT"),
          Map.entry("|", "write OR, or || to join text"),
          Map.entry("--", "expressions have no comments; to subtract a negative write - -"),
          Map.entry("::", Casts.USAGE),
          Map.entry("'", "it opens text that is never closed; inside text, write '' for one quote"),
          Map.entry("\"", "it opens a name that is never closed"),
          Map.entry("`", "quote a name with double quotes"),
          Map.entry("\u2018", STRAIGHT),
          Map.entry("\u2019", STRAIGHT),
          Map.entry("\u201c", STRAIGHT),
          Map.entry("\u201d", STRAIGHT));

  static List<Token> split(String source) {
    List<Token> tokens = new ArrayList<>();
    for (Matcher found = TOKENS.matcher(source); found.find(); ) {
      String text = found.group();
      if (found.group("name") != null) {
        boolean bare = text.indexOf('"') < 0 && text.indexOf('.') < 0;
        tokens.add(new Token(bare ? Type.WORD : Type.NAME, text));
      } else if (found.group("string") != null) {
        tokens.add(new Token(Type.STRING, text));
      } else if (found.group("number") != null) {
        tokens.add(new Token(Type.NUMBER, text));
      } else if (found.group("member") != null) {
        tokens.add(new Token(Type.MEMBER, text));
      } else if (found.group("symbol") != null) {
        tokens.add(new Token(Type.SYMBOL, text));
      } else {
        throw new ExpressionException(
            "unexpected " + text + "; " + FIXES.getOrDefault(text, QUOTE_NAMES));
      }
    }
    return tokens;
  }

  /** A word or symbol in capitals; nothing for the rest, which are never keywords. */
  String keyword() {
    return type == Type.WORD || type == Type.SYMBOL ? text.toUpperCase(Locale.ROOT) : "";
  }

  /** A name or string without its quotes. */
  String unquoted() {
    if (type == Type.STRING) {
      return unquote(text, "'");
    }
    List<String> parts = new ArrayList<>();
    for (Matcher part = PARTS.matcher(text); part.find(); ) {
      parts.add(part.group().startsWith("\"") ? unquote(part.group(), "\"") : part.group());
    }
    return String.join(".", parts);
  }

  private static String unquote(String quoted, String quote) {
    return quoted.substring(1, quoted.length() - 1).replace(quote + quote, quote);
  }
}
