package dev.mullion.jobfile;

import dev.mullion.expr.Expression;
import dev.mullion.job.Settings;
import dev.mullion.plan.Step;
import dev.mullion.plan.StepKey;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One entry of a job's {@code steps}, while the job is being read. */
final class StepDraft {
  private final StepKind kind;
  private final StepSettings settings;
  private final @Nullable Expression where;
  private final OperationDraft operation;
  private final StepKey key;
  private final StreamDraft stream;
  private final @Nullable Expression having;

  /** Reads a step, refusing whatever cannot work. */
  StepDraft(Settings written, PlanContext job) {
    kind = StepKind.of(written);
    settings = new StepSettings(written, kind, job);
    where =
        written
            .find("where")
            .map(text -> StepSettings.everTrue(text, settings.condition(text)))
            .orElse(null);
    operation = kind.reader().apply(settings);
    key = settings.key();
    stream = new StreamDraft(operation.shape(), new RememberedFields(operation.fields()));
    having =
        written
            .find("having")
            .map(text -> StepSettings.everTrue(text, settings.conditionOver(stream.fields(), text)))
            .orElse(null);
    if (!operation.operation().get().readsPanes()) {
      settings.requireFinalRows();
    }
  }

  String name() {
    return settings.name();
  }

  boolean isStateful() {
    return kind.stateful();
  }

  List<String> from() {
    return settings.from();
  }

  List<String> otherInputs() {
    return operation.operation().get().otherInputs();
  }

  /** Whether the step makes all its fields itself, and passes on none of its inputs'. */
  boolean replacesFields() {
    return operation.fields() instanceof Fields.Exact;
  }

  StreamDraft stream() {
    return stream;
  }

  /** Refuses what shows only once the sources' headers are known. */
  void afterHeaders() {
    settings.runHeaderChecks();
  }

  /** Asks its inputs for fields that had to wait for their headers; returns whether any did. */
  boolean settleFields() {
    return settings.settleFields();
  }

  Step plan(Set<String> typed) {
    return new Step(
        name(),
        from(),
        settings.input(),
        settings.isInProcessingTime(),
        settings.readsEventTime(),
        where,
        key,
        operation.operation().get(),
        having,
        stream.shape(),
        stream.fields().schema(typed),
        settings.written());
  }
}
