package dev.mullion.plan;

import dev.mullion.aggregate.Compute;
import dev.mullion.aggregate.Generation;
import dev.mullion.expr.Expression;
import dev.mullion.job.JobException;
import dev.mullion.transforms.event.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link JobHistory} records of each step and sink, as it is now and as it was saved.
 *
 * @param saved null for a new start
 */
record PlanRecords(JobPlan plan, @Nullable SavedJob saved) {
  /** The step's settings that shape no state. */
  Map<String, String> freeSettings(Step step) {
    Map<String, String> settings = new TreeMap<>();
    settings.put("from", String.join(" and ", step.from()));
    putCondition(settings, "where", step.where());
    putCondition(settings, "having", step.having());
    return settings;
  }

  private void putCondition(Map<String, String> settings, String name, @Nullable Expression value) {
    if (value != null) {
      settings.put(name, plan.redactor().redact(value.text()));
    }
  }

  /**
   * Every generation of the step's aggregates, with today's last.
   *
   * @param since the time before which an aggregate that is added now has missed events
   */
  List<Generation> generations(Step step, Compute compute, long since) {
    List<Generation> all = new ArrayList<>(savedGenerations(step, compute));
    Generation now =
        compute.generation(plan.redactor()::redact, all.isEmpty() ? Event.MIN_TIME : since);
    if (all.isEmpty() || !all.get(all.size() - 1).calls().equals(now.calls())) {
      all.add(now);
    }
    return List.copyOf(all);
  }

  /** None if the step is new. */
  List<Generation> savedGenerations(Step step, Compute compute) {
    String setting = savedCompute(step);
    if (saved == null || setting == null) {
      return List.of();
    }
    JobHistory history = saved.history();
    List<Generation> recorded = history == null ? null : history.aggregates().get(step.name());
    if (recorded != null) {
      return recorded;
    }
    Compute stored = formatOneCompute(step, compute, setting);
    return List.of(stored.generation(plan.redactor()::redact, Event.MIN_TIME));
  }

  private Compute formatOneCompute(Step step, Compute now, String setting) {
    if (setting.equals(textOf(now))) {
      return now;
    }
    return FormatOneAggregates.compile(setting, plan.zone())
        .orElseThrow(
            () ->
                new JobException(
                    "cannot resume from the savepoint: it has format 1, from which the aggregates of \"%s\" cannot be told: %s. Resume it once with that compute; it may change after the next checkpoint"
                        .formatted(step.name(), setting)));
  }

  /** The fields that the sink's rows have now, and those that they had in any earlier run. */
  Set<String> fieldsEverOf(PlannedSink sink) {
    Set<String> fields = new TreeSet<>(sink.schema().names());
    JobHistory history = saved == null ? null : saved.history();
    if (history != null) {
      fields.addAll(history.sinkFields().getOrDefault(sink.name(), Set.of()));
      return fields;
    }
    for (Step step : plan.steps()) {
      String setting = step.name().equals(sink.from()) ? savedCompute(step) : null;
      if (setting != null && step.operation() instanceof Aggregating now) {
        fields.addAll(now.with(formatOneCompute(step, now.compute(), setting)).computedFields());
      }
    }
    return fields;
  }

  @Nullable String savedCompute(Step step) {
    return saved == null
        ? null
        : saved.steps().getOrDefault(step.name(), Map.of()).get(StateFingerprint.COMPUTE);
  }

  String textOf(Compute compute) {
    return plan.redactor().redact(compute.toString());
  }
}
