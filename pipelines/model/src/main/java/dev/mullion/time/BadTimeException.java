package dev.mullion.time;

/** A value is no usable time. */
public final class BadTimeException extends Exception {
  private static final long serialVersionUID = 1;

  BadTimeException(String problem) {
    // A file may hold millions of bad times, and a stack trace costs more than reading a row.
    super(problem, null, false, false);
  }
}
