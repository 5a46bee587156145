package dev.mullion.planner;

import dev.mullion.expr.EventTime;
import dev.mullion.plan.Aggregating;
import dev.mullion.plan.AlertOperation;
import dev.mullion.plan.JobPlan;
import dev.mullion.plan.JoinOperation;
import dev.mullion.plan.LookupOperation;
import dev.mullion.plan.MatchOperation;
import dev.mullion.plan.NamedValue;
import dev.mullion.plan.SilenceOperation;
import dev.mullion.plan.Step;
import dev.mullion.plan.StepOperation;
import dev.mullion.plan.TopOperation;
import dev.mullion.plan.UnansweredOperation;
import dev.mullion.plan.WindowGeometry.CountedWindows;
import dev.mullion.plan.WindowOperation;
import dev.mullion.row.Field;
import dev.mullion.row.Layout;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Follows a step's key back to what it is made of. The key decides which shard makes a row, and a
 * row is made in the same shard after a crash only if its id settles its key.
 */
final class KeyOrigins {
  private final JobPlan plan;
  private final SortedSet<String> origins = new TreeSet<>();
  private final Set<List<String>> followed = new HashSet<>();
  private boolean mayChange;

  private KeyOrigins(JobPlan plan) {
    this.plan = plan;
  }

  /**
   * Text that changes whenever the job's way to the key does. Empty if a second try may give a row
   * another key, as when that is an aggregate or comes from a lookup table.
   */
  static Optional<String> of(Step step, JobPlan plan) {
    KeyOrigins search = new KeyOrigins(plan);
    if (!idHoldsKey(step)) {
      search.followKeyOf(step);
    }
    String key = step.key().names() + " " + step.key().formulas();
    return search.mayChange ? Optional.empty() : Optional.of(key + search.origins);
  }

  private void followKeyOf(Step step) {
    step.key().parts().forEach(part -> followValue(part, step));
    if (step.operation() instanceof TopOperation top) {
      top.rankedWithin().parts().forEach(part -> followValue(part, step));
    }
  }

  private void followValue(NamedValue value, Step step) {
    if (value.expression() == null) {
      followIntoInputs(value.name(), step);
    } else {
      origins.add(value.name() + ": " + step.textOf(value.expression()));
      value.expression().fields().forEach(field -> followIntoInputs(field, step));
    }
  }

  private void followIntoInputs(String field, Step step) {
    // On an arrival clock, an event's time is that of the try.
    mayChange |= EventTime.isNamedBy(field);
    for (Step earlier : plan.steps()) {
      if (step.from().contains(earlier.name()) && followed.add(List.of(earlier.name(), field))) {
        followOutOf(earlier, field);
      }
    }
  }

  private void followOutOf(Step step, String field) {
    StepOperation operation = step.operation();
    if (idHoldsKey(step)) {
      mayChange |= !holds(step.key().names(), field) && !holds(boundsInIdOf(step), field);
    } else if (isWorkedOutBy(operation, field)) {
      mayChange = true;
    } else if (operation instanceof StepOperation.Explode explode
        && holds(List.of(explode.field()), field)) {
      followValue(NamedValue.computed(explode.field(), explode.list()), step);
    } else {
      List<NamedValue> values =
          valuesOf(step).stream().filter(it -> holds(List.of(it.name()), field)).toList();
      values.forEach(value -> followValue(value, step));
      if (values.isEmpty()) {
        mayChange |= operation instanceof MatchOperation;
        followIntoInputs(field, step);
      }
    }
  }

  private static boolean idHoldsKey(Step step) {
    return step.operation() instanceof WindowOperation
        || step.operation() instanceof SilenceOperation;
  }

  private static List<String> boundsInIdOf(Step step) {
    var windows = step.shape().windows();
    return windows == null || windows.geometry() instanceof CountedWindows
        ? List.of()
        : WindowOperation.BOUNDS;
  }

  /** Whether the field depends on other rows, or on a table that is read again after a crash. */
  private static boolean isWorkedOutBy(StepOperation operation, String field) {
    if (operation instanceof Aggregating aggregating) {
      return holds(aggregating.computedFields(), field);
    } else if (operation instanceof JoinOperation join) {
      return Layout.fold(field).startsWith(Layout.fold(join.prefix()));
    } else if (operation instanceof LookupOperation lookup) {
      return lookup.columns().hasMore()
          ? Layout.fold(field).startsWith(Layout.fold(lookup.prefix()))
          : holds(lookup.columns().names().stream().map(lookup.prefix()::concat).toList(), field);
    } else if (operation instanceof AlertOperation) {
      return holds(List.of(AlertOperation.STATUS, AlertOperation.SINCE), field);
    } else if (operation instanceof UnansweredOperation) {
      return holds(List.of(UnansweredOperation.TIMED_OUT_AT), field);
    }
    return operation instanceof TopOperation && holds(List.of(TopOperation.RANK), field);
  }

  /** The fields that the step makes from each row alone. */
  private static List<NamedValue> valuesOf(Step step) {
    if (step.operation() instanceof StepOperation.SetFields set) {
      return set.fields();
    } else if (step.operation() instanceof StepOperation.SelectFields select) {
      return select.fields();
    }
    return step.key().parts();
  }

  private static boolean holds(Collection<String> names, String field) {
    List<String> roots = Field.named(field).roots().stream().map(Layout::fold).toList();
    return names.stream().map(Layout::fold).anyMatch(roots::contains);
  }
}
