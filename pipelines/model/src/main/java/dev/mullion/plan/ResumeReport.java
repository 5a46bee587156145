package dev.mullion.plan;

import dev.mullion.aggregate.Compute;
import dev.mullion.aggregate.Generation;
import dev.mullion.transforms.event.Event;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Says what resuming does with each source and step. */
public final class ResumeReport {
  /** One sentence, and whether it tells of a difference from the saved job. */
  public record Line(String text, boolean isChange) {}

  private final JobPlan plan;
  private final SavedJob saved;
  private final Set<String> refused;
  private final PlanRecords records;
  private final List<Line> lines = new ArrayList<>();

  private ResumeReport(JobPlan plan, SavedJob saved, Set<String> refused) {
    this.plan = plan;
    this.saved = saved;
    this.refused = refused;
    this.records = new PlanRecords(plan, saved);
  }

  /**
   * The sources, the steps, and then what the job no longer has.
   *
   * @param plan from {@link RunStart}, unless something is refused
   * @param refused the sources and steps because of which the job cannot resume
   */
  public static List<Line> of(JobPlan plan, SavedJob saved, Set<String> refused) {
    ResumeReport report = new ResumeReport(plan, saved, refused);
    Set<String> gone = new LinkedHashSet<>(new TreeSet<>(saved.sources()));
    gone.addAll(new TreeSet<>(saved.steps().keySet()));
    for (PlannedSource source : plan.sources()) {
      report.addSource(source.name());
      gone.remove(source.name());
    }
    for (Step step : plan.steps()) {
      report.addStep(step);
      if (step.isStateful()) {
        gone.remove(step.name());
      }
    }
    for (String name : gone) {
      report.change(
          name, refused.contains(name) ? "refused: the job lacks it" : "its state is dropped");
    }
    if (saved.history() == null) {
      report.lines.add(
          new Line(
              "Format 1 does not record where and having, so no change to them is shown.", true));
    }
    return List.copyOf(report.lines);
  }

  private void addSource(String name) {
    if (saved.sources().contains(name)) {
      lines.add(new Line(name + ": goes on from its saved position", false));
    } else {
      change(name, "is new, and is read from its start");
    }
  }

  private void addStep(Step step) {
    if (step.isStateful()) {
      if (refused.contains(step.name())) {
        change(step.name(), "refused: its state was made for other settings");
        return;
      } else if (!saved.steps().containsKey(step.name())) {
        change(step.name(), "is new, and starts empty");
        return;
      }
      lines.add(new Line(step.name() + ": keeps its state", false));
    }
    if (step.operation() instanceof Aggregating aggregating) {
      addAggregates(step, aggregating.compute());
    }
    JobHistory history = saved.history();
    Map<String, String> before = history == null ? null : history.freeSettings().get(step.name());
    if (before != null) {
      addSettings(step.name(), before, records.freeSettings(step));
    }
  }

  private void addAggregates(Step step, Compute compute) {
    List<Generation> stored = records.savedGenerations(step, compute);
    if (stored.isEmpty()) {
      return;
    }
    List<String> before = stored.get(stored.size() - 1).texts();
    List<String> now = compute.generation(plan.redactor()::redact, Event.MIN_TIME).texts();
    List<String> added = now.stream().filter(call -> !before.contains(call)).toList();
    List<String> removed = before.stream().filter(call -> !now.contains(call)).toList();
    if (!records.textOf(compute).equals(records.savedCompute(step))) {
      changed(step.name(), "compute", records.savedCompute(step), records.textOf(compute));
    }
    for (String call : added) {
      change(
          step.name(),
          "%s is added and starts empty; it is null %s".formatted(call, whereNull(step)));
    }
    for (String call : removed) {
      change(step.name(), call + " is removed, and its state is dropped");
    }
  }

  private String whereNull(Step step) {
    List<Generation> all = plan.history().aggregates().getOrDefault(step.name(), List.of());
    long since = all.isEmpty() ? Event.MIN_TIME : all.get(all.size() - 1).since();
    return since == Event.MIN_TIME
        ? "in each result that covers an event from before the checkpoint"
        : "in each window or range that began before " + Instant.ofEpochMilli(since);
  }

  private void addSettings(String step, Map<String, String> before, Map<String, String> now) {
    Set<String> names = new TreeSet<>(before.keySet());
    names.addAll(now.keySet());
    for (String name : names) {
      String was = before.getOrDefault(name, "not set");
      String is = now.getOrDefault(name, "not set");
      if (!was.equals(is)) {
        changed(step, name, was, is);
      }
    }
  }

  private void changed(String step, String setting, @Nullable String was, String is) {
    change(step, "%s was %s and is now %s".formatted(setting, was, is));
  }

  private void change(String name, String what) {
    lines.add(new Line(name + ": " + what, true));
  }
}
