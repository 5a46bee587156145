package dev.mullion.report;

import dev.mullion.expr.Type;
import dev.mullion.plan.JobPlan;
import dev.mullion.plan.NamedValue;
import dev.mullion.plan.RunningOperation;
import dev.mullion.plan.Step;
import dev.mullion.plan.StepOperation;
import dev.mullion.plan.WindowOperation;
import dev.mullion.row.Layout;
import dev.mullion.row.ValueType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chooses the fields to chart for each step, so that one that steps pass on is charted once. */
final class ChartedFields {
  private static final Set<String> NOT_RESULTS = Set.of("complete", "pane", "revision", "rank");

  private final Map<String, List<String>> chosen = new HashMap<>();

  /** Takes the steps that the report shows. */
  ChartedFields(JobPlan plan, List<Step> shown) {
    Set<String> shownNames = shown.stream().map(Step::name).collect(Collectors.toSet());
    // By step: those of its fields that are in its own charts, or in an earlier step's.
    Map<String, Set<String>> seen = new HashMap<>();
    for (Step step : plan.steps()) {
      Set<String> inherited = new HashSet<>();
      Set<String> seenBefore = new HashSet<>();
      for (String input : step.from()) {
        plan.schemaOf(input).names().forEach(name -> inherited.add(Layout.fold(name)));
        seenBefore.addAll(seen.getOrDefault(input, Set.of()));
      }
      Map<String, String> originals = originalsIn(step);
      Set<String> charted = new HashSet<>();
      List<String> own = new ArrayList<>();
      List<String> passedOn = new ArrayList<>();
      for (String field : step.schema().names()) {
        String original = originals.get(Layout.fold(field));
        if (seenBefore.contains(original)) {
          charted.add(Layout.fold(field));
        } else if (isResult(step, field)) {
          (inherited.contains(original) ? passedOn : own).add(field);
        }
      }
      if (shownNames.contains(step.name())) {
        List<String> fields =
            Stream.concat(own.stream(), passedOn.stream()).limit(Trends.MAX_FIELDS).toList();
        fields.forEach(field -> charted.add(Layout.fold(field)));
        chosen.put(step.name(), fields);
      }
      seen.put(step.name(), charted);
    }
  }

  /** Those that the step made come first. */
  List<String> of(Step step) {
    return chosen.getOrDefault(step.name(), List.of());
  }

  /**
   * For each field that the step does not compute, the input's field that it would be a copy of.
   */
  private static Map<String, String> originalsIn(Step step) {
    Map<String, String> originals = new HashMap<>();
    StepOperation operation = step.operation();
    if (operation instanceof WindowOperation) {
      return originals;
    }
    step.schema().names().forEach(name -> originals.put(Layout.fold(name), Layout.fold(name)));
    List<NamedValue> written = List.of();
    if (operation instanceof RunningOperation running) {
      running.compute().names().forEach(name -> originals.remove(Layout.fold(name)));
    } else if (operation instanceof StepOperation.SetFields set) {
      written = set.fields();
    } else if (operation instanceof StepOperation.SelectFields select) {
      written = select.fields();
    }
    for (NamedValue value : written) {
      originals.remove(Layout.fold(value.name()));
      value
          .copied()
          .ifPresent(field -> originals.put(Layout.fold(value.name()), Layout.fold(field)));
    }
    return originals;
  }

  private static boolean isResult(Step step, String field) {
    ValueType type = step.schema().types().getOrDefault(field, Type.ANY).value();
    return (type.isNumber() || type == ValueType.ANY)
        && !NOT_RESULTS.contains(field)
        && !step.shape().keyFields().contains(field);
  }
}
