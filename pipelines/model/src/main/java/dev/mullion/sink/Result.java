package dev.mullion.sink;

import dev.mullion.row.Row;

/**
 * A row on its way to a sink.
 *
 * @param revision orders the results that share an id, even if the row's own field was dropped; 0
 *     where there is only one, unless it corrects a row from before a crash
 * @param partial whether its window or range began before its step could see events
 */
public record Result(Row row, long revision, Change change, boolean partial) {
  /** What a result does to those before it with the same id. */
  public enum Change {
    /** It replaces them. */
    PUT,
    /** It withdraws them, since their session's bounds changed or a crash undid them. */
    RETRACT,
    /**
     * It withdraws them, since {@code where} dropped this pane or a step rejected it. The row is
     * not for showing: it may lack the later steps' fields.
     */
    DROP
  }

  /** A result that is not partial. */
  public Result(Row row, long revision, Change change) {
    this(row, revision, change, false);
  }

  /** A result that comes once. */
  public static Result of(Row row) {
    return new Result(row, 0, Change.PUT);
  }
}
