package dev.mullion.cluster.audit;

/**
 * One broken promise.
 *
 * @param where the sink or step
 */
public record Finding(Kind kind, String where, String detail) {
  /** What is broken. */
  public enum Kind {
    /** The reader lacks a result. */
    MISSING,
    /** The reader has a result with other values. */
    WRONG,
    /** The reader is left with a row that is no result, or with two answers for one. */
    CONTRADICTED,
    /** An exactly-once sink has a row twice. */
    REPEATED,
    /** An event is in two places, in none, or in one where it must not be. */
    MISPLACED,
    /** Nothing was expected, so an empty sink would pass. */
    UNTESTED
  }

  @Override
  public String toString() {
    return kind + " " + where + ": " + detail;
  }
}
