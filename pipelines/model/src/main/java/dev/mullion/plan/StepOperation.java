package dev.mullion.plan;

import dev.mullion.expr.Expression;
import java.util.List;

/**
 * What a step does to the rows that reach it.
 *
 * <p>A new kind is a record here, with one line in each of {@code StepKind}, which reads it, {@code
 * StepTranslator}, which builds it, and {@code StepExplainer}, which describes it.
 */
public sealed interface StepOperation
    permits StepOperation.Stateful,
        StepOperation.PassOn,
        StepOperation.SetFields,
        StepOperation.SelectFields,
        StepOperation.Explode,
        LookupOperation {

  /** The sources and steps that it reads besides its step's {@code from}. */
  default List<String> otherInputs() {
    return List.of();
  }

  /** Whether it takes every pane of its input, and not only each row's final value. */
  default boolean readsPanes() {
    return !(this instanceof Stateful);
  }

  /** An operation that keeps state for each key, and so may find an event late. */
  sealed interface Stateful extends StepOperation
      permits Aggregating,
          DedupeOperation,
          SilenceOperation,
          UnansweredOperation,
          TopOperation,
          JoinOperation,
          AlertOperation {
    /** What the state of {@code step} means, besides its key and its clock. */
    StateFingerprint fingerprint(Step step);

    /**
     * Which rows are partial if {@code step} may have missed rows before {@code from}.
     *
     * @param carried that of its input, for rows that keep that input's times and positions
     */
    Coverage coverage(Step step, long from, Coverage carried);

    /** The lowest watermark at which an event at {@code time} is late. */
    default long lateFrom(long time) {
      return time + 1;
    }
  }

  /** No operation: the step passes on the rows that its {@code where} keeps. */
  record PassOn() implements StepOperation {}

  /** {@code set}: adds or replaces fields. As in SQL, each expression sees the row as it came. */
  record SetFields(List<NamedValue> fields) implements StepOperation {}

  /** {@code select}: keeps the listed fields, in that order and spelling. */
  record SelectFields(List<NamedValue> fields) implements StepOperation {}

  /** {@code explode}: one row for each item of {@code list}, with the item in {@code field}. */
  record Explode(String field, Expression list) implements StepOperation {}
}
