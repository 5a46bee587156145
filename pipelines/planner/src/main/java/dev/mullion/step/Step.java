package dev.mullion.step;

import dev.mullion.expr.Expression;
import dev.mullion.flow.Coverage;
import dev.mullion.flow.Explanation;
import dev.mullion.flow.Explanation.Topic;
import dev.mullion.flow.Flow;
import dev.mullion.flow.Shape;
import dev.mullion.job.Settings;
import dev.mullion.row.BadValueException;
import dev.mullion.row.KeyFields;
import dev.mullion.row.Row;
import dev.mullion.transforms.event.Event;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One checked entry of a job's {@code steps}. */
public final class Step {
  private final StepKind kind;
  private final StepSettings settings;
  private final @Nullable Expression where;
  private final Operation operation;
  private final @Nullable KeyFields computedKey;

  /** Reads a step, refusing whatever cannot work. */
  public Step(Settings written, Surroundings job) {
    kind = StepKind.of(written);
    settings = new StepSettings(written, kind, job);
    where = written.find("where").map(settings::condition).orElse(null);
    operation = kind.reader().apply(settings);
    computedKey = settings.keySetting().formulas() == null ? null : settings.key();
  }

  public String name() {
    return settings.name();
  }

  /** The name of the source or step that this one reads. */
  public String from() {
    return settings.all().require("from").text();
  }

  /** The names of all that this step reads: {@link #from}, and a join's other side. */
  public List<String> inputs() {
    return settings.inputs();
  }

  public Shape shape() {
    return operation.shape();
  }

  /** Whether the step keeps state, and so has a stream of late events. */
  public boolean isStateful() {
    return kind.stateful();
  }

  /** The settings that give the step's state its {@link Meaning}. */
  public Map<String, String> stateSettings() {
    List<String> key = key().names();
    return operation
        .meaning()
        .withIf(!key.isEmpty(), "key", key.size() == 1 ? key.get(0) : key)
        .with("key", settings.keySetting().formulas())
        .with("join.key", settings.otherKeyFormulas())
        .withIf(settings.isInProcessingTime(), "clock", "processing")
        .settings();
  }

  /** Reads the files that the step needs besides its input, and refuses what they lack. */
  public void check() {
    settings.checkTypes();
    operation.check();
  }

  /** Asks its inputs for fields that had to wait for their headers; returns whether any did. */
  public boolean settleFields() {
    return operation.settleFields();
  }

  public KeyFields key() {
    return settings.key();
  }

  /**
   * Whether {@link #from} alone decides what is late here, unlike in a join or on the wall clock.
   */
  public boolean followsItsInputsTime() {
    return inputs().size() == 1 && !settings.isInProcessingTime();
  }

  /**
   * What comes out of a stateless step for a row of {@code event}, or what gets as far as a
   * stateful one's state. That is nothing if the row is filtered or rejected.
   */
  public List<Row> preview(Row row, Event<?> event) {
    EventTime eventTime = settings.eventTime();
    Row seen = eventTime == null ? row : eventTime.addTo(row, event);
    try {
      if (where != null && !where.test(seen)) {
        return List.of();
      } else if (computedKey != null) {
        computedKey.keyOf(seen);
      }
      return isStateful() ? operation.preview(seen) : operation.preview(row, seen);
    } catch (BadValueException rejected) {
      return List.of();
    }
  }

  /** The lowest watermark at which a stateful step reports an event at {@code time} late. */
  public long lateFrom(long time) {
    return operation.lateFrom(time);
  }

  public boolean isInProcessingTime() {
    return settings.isInProcessingTime();
  }

  /**
   * Which of the step's rows are partial.
   *
   * @param inputs of each of {@link #inputs}
   * @param seesFrom the time, on the step's own clock, before which it was not there to see rows
   */
  public Coverage coverage(List<Coverage> inputs, long seesFrom) {
    Coverage input = inputs.get(0);
    if (!isStateful() && !isInProcessingTime()) {
      return input;
    }
    long from =
        isInProcessingTime()
            ? seesFrom
            : inputs.stream().mapToLong(Coverage::wholeFrom).reduce(seesFrom, Math::max);
    if (from == Event.MIN_TIME) {
      return Coverage.WHOLE;
    }
    if (from > Event.MAX_TIME) {
      return Coverage.partialBefore(Coverage.NEVER);
    }
    return operation.coverage(from, isInProcessingTime() ? Coverage.WHOLE : input);
  }

  /** Adds the step to the pipeline. */
  public Flow build(Assembly assembly) {
    return operation.build(new Wiring(settings, where, assembly));
  }

  public Explanation explain() {
    Explanation out = new Explanation();
    settings
        .all()
        .find("where")
        .ifPresent(text -> out.say(Topic.KEEPS, "Only rows where " + text + "."));
    if (computedKey != null) {
      out.say(Topic.DOES, "Works out each row's key as " + settings.keySetting().formulas() + ".");
    }
    if (settings.isInProcessingTime()) {
      out.say(
          Topic.DOES, "Times each event by the wall clock as it arrives, so two runs may differ.");
    }
    operation.explain(out);
    return out;
  }
}
