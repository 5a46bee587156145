package dev.mullion.expr;

import dev.mullion.row.Values;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.StringProvider;

/**
 * Parses an expression with JSqlParser.
 *
 * <p>The parser reserves hundreds of words and accepts the clauses of many dialects. So it is never
 * shown the user's words: each name, function and literal is replaced by its token's number, and
 * only the keywords below pass. A word that stands where a value belongs is a name, which is how
 * {@code end - start} works without quotes.
 */
final class Syntax {
  private static final int MAX_LENGTH = 100_000;

  /** After a value, these call for another. */
  private static final Set<String> INFIX =
      words("+ - * / % || = <> != < <= > >= , AND OR BETWEEN LIKE ILIKE ESCAPE WHEN THEN ELSE");

  private static final Set<String> CONSTANTS = words("NULL TRUE FALSE");
  private static final Set<String> AFTER_NAME = words("IS IN NOT END");
  private static final Map<String, String> CLOSERS = Map.of("CASE", "END", "[", "]");
  private static final Set<String> WITH_KEYWORDS =
      words("TRIM SUBSTRING EXTRACT POSITION CAST TRY_CAST");
  private static final Set<String> TRIM_SIDES = words("BOTH LEADING TRAILING");

  private final List<Token> tokens;
  private final StringBuilder sql = new StringBuilder();

  /** What is open: a bracket, CASE, or one of the functions that have keywords of their own. */
  private final Deque<String> open = new ArrayDeque<>();

  private int at;

  Syntax(String source) {
    if (source.length() > MAX_LENGTH) {
      throw new ExpressionException(
          "an expression has at most 100,000 characters, not %s; put long lists in a lookup table"
              .formatted(source.length()));
    }
    tokens = Phrases.join(Token.split(Values.composed(source)));
  }

  /** The token that a placeholder in the parsed tree stands for. */
  Token token(String placeholder) {
    return tokens.get(Integer.parseInt(placeholder.replace("n", "")));
  }

  net.sf.jsqlparser.expression.Expression parse() {
    if (tokens.isEmpty()) {
      throw new ExpressionException("the expression is empty");
    }
    boolean wantsValue = true;
    for (at = 0; at < tokens.size(); at++) {
      wantsValue = wantsValue ? writeValue() : writeOperator();
      if (open.size() > Values.MAX_NESTING) {
        throw tooDeep();
      }
    }
    if (wantsValue) {
      throw unexpected("a value must follow");
    } else if (!open.isEmpty()) {
      throw unexpected(
          open.peek().equals("CASE") ? "CASE lacks its END" : "a bracket is left open");
    }

    // Called directly, since CCJSqlParserUtil starts a thread that can keep the JVM alive.
    var parser = new CCJSqlParser(new StringProvider(sql.toString())).withAllowComplexParsing(true);
    try {
      var tree = parser.Expression();
      if (parser.getToken(1).kind == CCJSqlParserConstants.EOF) {
        return tree;
      }
    } catch (ParseException e) {
      // The parser's own message lists placeholders; where it stopped is all that helps.
    } catch (StackOverflowError e) {
      throw tooDeep();
    }
    at = Math.min(parser.getToken(1).beginLine - 1, tokens.size());
    throw unexpected("check the keywords and brackets around it");
  }

  static ExpressionException tooDeep() {
    return new ExpressionException(
        "an expression nests at most %s deep; give a part of it a name in an earlier step's set"
            .formatted(Values.MAX_NESTING));
  }

  /** Writes a token that stands where a value belongs. Returns whether one is still wanted. */
  private boolean writeValue() {
    Token token = peek(0);
    String word = token.keyword();
    return switch (token.type()) {
      case NUMBER -> write(Integer.toString(at), false);
      case STRING, TIMESTAMP, INTERVAL, TYPE -> write("'" + at + "'", false);
      case NAME -> write("n" + at, false);
      case WORD -> writeWord(word);
      default -> {
        if (word.equals("-") || word.equals("+")) {
          yield write(word, true);
        } else if (word.equals("(")) {
          open.push(WITH_KEYWORDS.contains(peek(-1).keyword()) ? peek(-1).keyword() : word);
          yield write(word, true);
        } else if (word.equals("*") && is(-1, "(") && is(1, ")")) {
          yield write(word, false);
        } else if (word.equals(")") && is(-1, "(") && peek(-2).type() == Token.Type.WORD) {
          yield writeOperator();
        }
        throw unexpected("a value belongs here");
      }
    };
  }

  private boolean writeWord(String word) {
    boolean first = is(-1, "(");
    if (CONSTANTS.contains(word)) {
      return write(word, false);
    } else if (word.equals("CASE") && (is(1, "WHEN") || startsValue(peek(1)))) {
      open.push(word);
      return write(word, true);
    } else if (word.equals("NOT")
        || (word.equals("WHEN") && is(-1, "CASE"))
        || (word.equals("WHERE") && first && is(-2, "FILTER"))
        || (word.equals("DISTINCT") && first && !is(1, ")"))
        || (TRIM_SIDES.contains(word) && first && is(-2, "TRIM") && startsValue(peek(1)))
        || (word.equals("FROM") && is(-3, "TRIM") && TRIM_SIDES.contains(peek(-1).keyword()))
        || (word.equals("TRIM") && is(1, "("))) {
      return write(word, true);
    }
    return write("n" + at, is(1, "("));
  }

  /** Writes a token that follows a value. Returns whether another value is wanted. */
  private boolean writeOperator() {
    String word = peek(0).keyword();
    String inside = open.isEmpty() ? "" : open.peek();
    boolean afterIs = is(-1, "IS") || (is(-1, "NOT") && is(-2, "IS"));
    if (peek(0).type() == Token.Type.MEMBER && (is(-1, "]") || is(-1, ")"))) {
      return write("['" + at + "']", false);
    } else if (partsArguments(word, inside)) {
      return write(",", true);
    } else if (INFIX.contains(word)
        || ((word.equals("IN") || word.equals("FILTER")) && is(1, "("))
        || (word.equals("FROM") && (is(-1, "DISTINCT") || inside.equals("TRIM")))) {
      return write(word, true);
    } else if (word.equals("IS")
        || word.equals("NOT")
        || (afterIs && (CONSTANTS.contains(word) || word.equals("DISTINCT")))) {
      return write(word, false);
    } else if (word.equals("[")) {
      open.push(word);
      return write(word, true);
    } else if (!open.isEmpty() && word.equals(CLOSERS.getOrDefault(inside, ")"))) {
      open.pop();
      return write(word, false);
    }
    throw unexpected(
        switch (word) {
          case "AS" -> inside.isEmpty() ? "the result's name goes before the colon" : Casts.USAGE;
          case "IN" -> "put the list in parentheses: x IN (1, 2)";
          case "OVER" -> "the step's window or trailing setting says which rows are aggregated";
          case "ORDER" -> "first, last and collect always follow event order";
          case ")", "]" -> inside.equals("CASE") ? "CASE lacks its END" : "no such bracket is open";
          default ->
              "an operator belongs here; text needs single quotes, and a name with spaces double ones";
        });
  }

  /** Whether {@code word} does a comma's work inside that function. */
  private boolean partsArguments(String word, String function) {
    return switch (function) {
      case "SUBSTRING" -> (word.equals("FROM") && !is(-1, "DISTINCT")) || word.equals("FOR");
      case "EXTRACT" -> word.equals("FROM") && is(-2, "(");
      case "POSITION" -> word.equals("IN");
      case "CAST", "TRY_CAST" -> word.equals("AS") && peek(1).type() == Token.Type.TYPE;
      default -> false;
    };
  }

  private static boolean startsValue(Token token) {
    return switch (token.type()) {
      case END -> false;
      case SYMBOL -> token.text().equals("(");
      case WORD -> !INFIX.contains(token.keyword()) && !AFTER_NAME.contains(token.keyword());
      default -> true;
    };
  }

  /** One token to a line, so that the line of a parse error is the token's number. */
  private boolean write(String text, boolean wantsValue) {
    // Without the space, a / on a line of its own would end the statement.
    sql.append(text).append(" \n");
    return wantsValue;
  }

  private Token peek(int offset) {
    int index = at + offset;
    return index >= 0 && index < tokens.size() ? tokens.get(index) : Token.END;
  }

  private boolean is(int offset, String keyword) {
    return peek(offset).keyword().equals(keyword);
  }

  private ExpressionException unexpected(String fix) {
    String found = at < tokens.size() ? peek(0).text() : "end";
    String place = at == 0 ? "at the start" : "after " + peek(-1).text();
    return new ExpressionException("unexpected %s %s; %s".formatted(found, place, fix));
  }

  private static Set<String> words(String spaced) {
    return Set.of(spaced.split(" ", -1));
  }
}
