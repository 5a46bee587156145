package dev.mullion.row;

/** What a field or an expression holds, besides null, as far as that is known before the run. */
public enum ValueType {
  /** Any of the {@link Values}: a CSV cell or a JSON member that no one has declared. */
  ANY("a value"),
  /** A {@link String} or a {@link MarkedText}. */
  TEXT("text"),
  /** A {@link java.math.BigDecimal} with no fraction. */
  INTEGER("a number"),
  /** A {@link java.math.BigDecimal}. */
  DECIMAL("a number"),
  /** A {@link java.math.BigDecimal}: the shortest decimal of a binary float. */
  DOUBLE("a number"),
  /** A {@link Boolean}. */
  BOOLEAN("true or false"),
  /** An {@link java.time.Instant}, to the nanosecond. */
  TIME("a time"),
  /** A {@link java.util.List} of any values. */
  LIST("a list");

  private final String description;

  ValueType(String description) {
    this.description = description;
  }

  public boolean isNumber() {
    return this == INTEGER || this == DECIMAL || this == DOUBLE;
  }

  /** For a message, to follow "is": {@code a number}. */
  public String description() {
    return description;
  }
}
