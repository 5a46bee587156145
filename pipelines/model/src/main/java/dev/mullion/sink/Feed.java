package dev.mullion.sink;

import dev.mullion.expr.FieldTypes;
import dev.mullion.expr.Type;
import dev.mullion.row.Layout;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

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
 * @param types of the fields whose type is known. Ask {@link #typeOf}.
 * @param reports whether the rows are late or rejected ones, which may be cut to fit the sink
 * @param formerFields those that the rows had before the job was changed and resumed, and now lack
 */
public record Feed(
    String from,
    List<String> fields,
    boolean moreFields,
    List<String> keyFields,
    Panes panes,
    boolean sessions,
    ResultIds ids,
    boolean reports,
    Map<String, Type> types,
    List<String> formerFields)
    implements Serializable {
  /** Rows whose types are not known. */
  public Feed(
      String from,
      List<String> fields,
      boolean moreFields,
      List<String> keyFields,
      Panes panes,
      boolean sessions,
      ResultIds ids,
      boolean reports) {
    this(from, fields, moreFields, keyFields, panes, sessions, ids, reports, Map.of(), List.of());
  }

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
    return new Feed(
        from, fields, moreFields, keyFields, panes, sessions, newIds, reports, types, formerFields);
  }

  public Feed withFields(List<String> newFields) {
    return new Feed(
        from, newFields, moreFields, keyFields, panes, sessions, ids, reports, types, formerFields);
  }

  /** This feed, with the types of its fields and of any others that rows may have. */
  public Feed withTypes(Map<String, Type> newTypes) {
    return new Feed(
        from,
        fields,
        moreFields,
        keyFields,
        panes,
        sessions,
        ids,
        reports,
        new LinkedHashMap<>(newTypes),
        formerFields);
  }

  /**
   * The type of a field, in any letter case. A source's time field holds what was written, and its
   * type has the reader that makes a time of that.
   */
  public Type typeOf(String field) {
    return FieldTypes.UNKNOWN.with(types).typeOf(field);
  }

  /** Whether a row can have a field of this name, in any letter case. */
  public boolean mayHave(String field) {
    return moreFields || Layout.of(fields).indexOf(field) != Layout.ABSENT;
  }

  /** Whether it is one of the {@link #formerFields}, in any letter case. */
  public boolean hadFormerly(String field) {
    return Layout.of(formerFields).indexOf(field) != Layout.ABSENT;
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
