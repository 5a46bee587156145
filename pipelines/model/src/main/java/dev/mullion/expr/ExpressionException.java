package dev.mullion.expr;

/** A mistake in an expression's text. The message says what was found and how to mend it. */
public final class ExpressionException extends RuntimeException {
  public ExpressionException(String message) {
    super(message);
  }
}
