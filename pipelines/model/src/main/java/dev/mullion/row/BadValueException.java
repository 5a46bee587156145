package dev.mullion.row;

import org.jspecify.annotations.Nullable;

/**
 * A value cannot be used as the job asks, so its row is rejected. The message names the field, the
 * value and the fault: {@code amount is "abc", which is not a number}.
 */
public final class BadValueException extends RuntimeException {
  private final String problem;

  /**
   * Describes a bad value.
   *
   * @param field the field or expression that gave the value
   * @param fault what is wrong, to follow "which": {@code is not a number}
   */
  public BadValueException(String field, @Nullable Object value, String fault) {
    // No stack trace: this reports data, not code, and a bad file raises it for every row.
    super(field + " is " + Values.describe(value) + ", which " + fault, null, false, false);
    this.problem = Values.describe(value) + " " + fault;
  }

  /** The message without the field, for a value that was written in the job itself. */
  public String problem() {
    return problem;
  }
}
