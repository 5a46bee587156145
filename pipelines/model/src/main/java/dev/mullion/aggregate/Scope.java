package dev.mullion.aggregate;

/** Where a {@link Compute} stands, which decides what its formulas may use. */
public enum Scope {
  /** One result for many events: aggregates alone. */
  GROUP,
  /** An answer to each event: aggregates, and the event's own fields. */
  EVENT,
  /** The same where events are taken one by one in event order, so that there is {@code lag}. */
  SEQUENCE,
  /** A pattern's definitions: the event's own fields and {@code lag}, and no other aggregate. */
  DEFINITION
}
