package dev.mullion.plan;

import dev.mullion.expr.EventTime;
import dev.mullion.expr.Expression;
import dev.mullion.transforms.event.Event;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One step: it reads {@code from}, keeps the rows that {@code where} picks, applies its operation
 * for each {@code key}, and keeps the results that {@code having} picks.
 *
 * @param from the sources and steps whose rows it reads, as one {@link Union} if there are several
 * @param input how those rows come, on the step's own clock
 * @param readsEventTime whether a setting that reads those rows names {@code event_time}
 * @param written see {@link #textOf}
 */
public record Step(
    String name,
    List<String> from,
    StreamShape input,
    boolean inProcessingTime,
    boolean readsEventTime,
    @Nullable Expression where,
    StepKey key,
    StepOperation operation,
    @Nullable Expression having,
    StreamShape shape,
    StreamSchema schema,
    Map<Expression, String> written) {
  public Step {
    from = List.copyOf(from);
    written = Map.copyOf(written);
  }

  Step with(StepOperation other) {
    return new Step(
        name,
        from,
        input,
        inProcessingTime,
        readsEventTime,
        where,
        key,
        other,
        having,
        shape,
        schema,
        written);
  }

  /** The setting that holds one of the step's expressions, with nothing from the environment. */
  public String textOf(Expression expression) {
    return written.getOrDefault(expression, expression.text());
  }

  /** For the settings that read this step's input; null if none names it. */
  public @Nullable EventTime eventTime() {
    return readsEventTime ? new EventTime() : null;
  }

  /** The names of all that this step reads: {@link #from}, and a join's other side. */
  public List<String> inputs() {
    return Stream.concat(from.stream(), operation.otherInputs().stream()).toList();
  }

  /** Whether the step keeps state, and so has a stream of late events. */
  public boolean isStateful() {
    return operation instanceof StepOperation.Stateful;
  }

  /** What the step's state means. */
  public StateFingerprint fingerprint() {
    return operation instanceof StepOperation.Stateful stateful
        ? stateful.fingerprint(this).keyedBy(key).withIf(inProcessingTime, "clock", "processing")
        : StateFingerprint.EMPTY;
  }

  /**
   * Which of the step's rows are partial.
   *
   * @param ofInput gives that of each of the {@link #inputs}
   * @param seesFrom the time, on the step's own clock, before which it was not there to see rows
   */
  Coverage coverage(Function<String, Coverage> ofInput, long seesFrom) {
    Coverage carried =
        from.size() == 1 ? ofInput.apply(from.get(0)) : Union.coverage(from, ofInput);
    if (!isStateful() && !inProcessingTime) {
      return carried;
    }
    long wholeFrom =
        inProcessingTime
            ? seesFrom
            : inputs().stream()
                .map(ofInput)
                .mapToLong(Coverage::wholeFrom)
                .reduce(seesFrom, Math::max);
    if (wholeFrom == Event.MIN_TIME) {
      return Coverage.WHOLE;
    }
    if (wholeFrom > Event.MAX_TIME) {
      return Coverage.partialBefore(Coverage.NEVER);
    }
    return operation instanceof StepOperation.Stateful stateful
        ? stateful.coverage(this, wholeFrom, inProcessingTime ? Coverage.WHOLE : carried)
        : Coverage.lackingBefore(wholeFrom);
  }
}
