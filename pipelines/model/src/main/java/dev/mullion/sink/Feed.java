package dev.mullion.sink;

import dev.mullion.row.Layout;
import java.io.Serializable;
import java.util.List;

/**
 * Describes the rows that one sink gets.
 *
 * @param from the step, source or stream that the sink reads
 * @param fields the fields that every row is known to have, in order
 * @param moreFields whether rows may have others too, as those from JSON may
 * @param keyFields those of the fields that hold the key, by which a file is sorted after time
 * @param panes whether a result may come more than once
 * @param sessions whether the rows are those of session windows
 * @param ids gives each result's id from its event's position
 * @param reports whether the rows are late or rejected ones, which may be cut to fit the sink
 */
public record Feed(
    String from,
    List<String> fields,
    boolean moreFields,
    List<String> keyFields,
    Panes panes,
    boolean sessions,
    ResultIds ids,
    boolean reports)
    implements Serializable {
  /** The rows of a source or a step. */
  public Feed(
      String from,
      List<String> fields,
      boolean moreFields,
      List<String> keyFields,
      Panes panes,
      boolean sessions,
      ResultIds ids) {
    this(from, fields, moreFields, keyFields, panes, sessions, ids, false);
  }

  public Feed withIds(ResultIds newIds) {
    return new Feed(from, fields, moreFields, keyFields, panes, sessions, newIds, reports);
  }

  /** Whether a row can have a field of this name, in any letter case. */
  public boolean mayHave(String field) {
    return moreFields || Layout.of(fields).indexOf(field) != Layout.ABSENT;
  }

  /** How the rows with one id relate. */
  public enum Panes {
    /** There is one, though a restart may repeat it. */
    SINGLE,
    /** Each replaces those of a lower revision. */
    ACCUMULATING,
    /** Each holds only what is new since the one before. */
    DISCARDING
  }
}
