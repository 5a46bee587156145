package dev.mullion.expr;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Joins the tokens of a typed literal, or of a cast's type, into one. Each phrase begins with two
 * tokens that can follow each other nowhere else, so {@code timestamp} stays a usable name.
 */
final class Phrases {
  private Phrases() {}

  static List<Token> join(List<Token> tokens) {
    List<Token> joined = new ArrayList<>();
    int at = 0;
    while (at < tokens.size()) {
      Token first = tokens.get(at++);
      Token next = at < tokens.size() ? tokens.get(at) : Token.END;
      String word = first.keyword();
      boolean quoted = next.type() == Token.Type.STRING;
      if ((word.equals("TIMESTAMP") || word.equals("DATE")) && quoted) {
        joined.add(new Token(Token.Type.TIMESTAMP, word + " " + next.text()));
        at++;
      } else if (word.equals("INTERVAL") && (quoted || next.type() == Token.Type.NUMBER)) {
        String text = word + " " + next.text();
        at++;
        boolean hasUnit = next.text().chars().anyMatch(Character::isLetter);
        if (!hasUnit && at < tokens.size() && tokens.get(at).type() == Token.Type.WORD) {
          text += " " + tokens.get(at++).keyword();
        }
        joined.add(new Token(Token.Type.INTERVAL, text));
      } else {
        joined.add(first);
        int end = word.equals("AS") && next.type() == Token.Type.WORD ? endOfType(tokens, at) : at;
        if (end > at) {
          String type =
              tokens.subList(at, end).stream()
                  .map(Phrases::partOfType)
                  .collect(Collectors.joining());
          joined.add(new Token(Token.Type.TYPE, type.strip()));
          at = end;
        }
      }
    }
    return joined;
  }

  /** Where a type that begins at {@code start} ends; {@code start} if it is only a field. */
  private static int endOfType(List<Token> tokens, int start) {
    if (!Casts.isType(tokens.get(start).keyword())) {
      return start;
    }
    int end = start + 1;
    if (end < tokens.size() && tokens.get(end).keyword().equals("PRECISION")) {
      end++;
    } else if (end < tokens.size() && tokens.get(end).keyword().equals("(")) {
      do {
        end++;
      } while (end < tokens.size() && !tokens.get(end - 1).keyword().equals(")"));
    }
    return end;
  }

  private static String partOfType(Token token) {
    return token.type() == Token.Type.WORD ? " " + token.keyword() : token.text();
  }
}
