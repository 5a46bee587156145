package dev.mullion.format;

/** A record cannot be made into a row. The message says why, for the user. */
public final class UnreadableException extends Exception {
  private static final long serialVersionUID = 1;

  public UnreadableException(String problem) {
    // A source may hold millions of bad records, and a stack trace costs more than reading one.
    super(problem, null, false, false);
  }
}
