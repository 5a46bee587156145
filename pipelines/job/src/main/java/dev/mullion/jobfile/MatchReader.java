package dev.mullion.jobfile;

import static dev.mullion.jobfile.StepSettings.checked;

import dev.mullion.aggregate.Compute;
import dev.mullion.aggregate.Scope;
import dev.mullion.expr.Expression;
import dev.mullion.expr.FieldTypes;
import dev.mullion.expr.Type;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.job.Spelling;
import dev.mullion.plan.MatchOperation;
import dev.mullion.plan.MatchOperation.PatternName;
import dev.mullion.plan.NamedValue;
import dev.mullion.plan.StepKey;
import dev.mullion.plan.StreamShape;
import dev.mullion.plan.WindowOperation;
import dev.mullion.row.Layout;
import dev.mullion.transforms.Match;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Reads {@code match}, and the {@code compute} beside it. */
final class MatchReader {
  private final StepSettings step;
  private final Settings match;
  private final Setting pattern;
  private final Match<?> parsed;
  private final Layout names;

  static OperationDraft read(StepSettings step) {
    return new MatchReader(step).draft();
  }

  private MatchReader(StepSettings step) {
    this.step = step;
    match = step.own().only("pattern", "define", "within");
    pattern = match.require("pattern", "fail{3,} ok");
    parsed = checked(pattern, () -> Match.pattern(pattern.text()));
    names = Layout.of(parsed.names());
  }

  private OperationDraft draft() {
    StepKey key = step.keyBeside(WindowOperation.BOUNDS);
    refuseUnclearNames(key);
    List<PatternName> defined = readDefinitions();
    Duration within = match.find("within").map(Setting::duration).orElse(null);
    if (within == null && step.input().isLive()) {
      throw match.error(
          "on a live source, match needs \"within\", the longest that a match may last, or events could wait for ever; add it, as in within: 1h");
    }
    Map<String, Type> types = NamedValue.typesOf(key.parts());
    WindowOperation.BOUNDS.forEach(bound -> types.put(bound, Type.TIME));
    Compute compute = readCompute(key, List.copyOf(types.keySet()));
    types.putAll(compute.types());
    return new OperationDraft(
        new MatchOperation(parsed.patternText(), defined, within, compute),
        StreamShape.of(key.names(), step.input().timing()),
        Fields.exactly(step.name(), types));
  }

  /** In {@code compute} a name stands beside the fields, and is found as they are. */
  private void refuseUnclearNames(StepKey key) {
    Set<String> folded = new HashSet<>();
    Layout keyFields = Layout.of(key.names());
    for (String name : names.names()) {
      if (!folded.add(Layout.fold(name))) {
        throw pattern.invalid("spells the name %s in two ways; choose one".formatted(name));
      }
      if (keyFields.indexOf(name) != Layout.ABSENT) {
        throw pattern.invalid("has the name %s, as the key does; choose another".formatted(name));
      }
    }
  }

  private List<PatternName> readDefinitions() {
    List<PatternName> defined = new ArrayList<>();
    names.names().forEach(name -> defined.add(new PatternName(name, null, null)));
    Map<String, Setting> written =
        match.find("define").map(define -> step.named(define, List.of())).orElse(Map.of());
    for (Setting text : written.values()) {
      int index = names.indexOf(text.name());
      if (index == Layout.ABSENT) {
        throw text.error(
            "\"%s\" is defined, but is not a name in the pattern; %s"
                .formatted(text.name(), Spelling.suggest(text.name(), names.names())));
      }
      defined.set(index, readDefinition(names.name(index), text));
    }
    return List.copyOf(defined);
  }

  private PatternName readDefinition(String name, Setting text) {
    Compute lagging = checked(text, () -> lagging(name, text));
    if (lagging.stateLabel().isEmpty()) {
      Expression condition = step.condition(text);
      if (StepSettings.isNeverTrue(text, condition)) {
        throw text.invalid(
            "is never true, so the name could take no event; name a field in it, with no single quotes around the name");
      }
      return new PatternName(name, condition, null);
    }
    lagging.fields().forEach(field -> step.requireOfInput(field, text));
    step.afterHeaders(() -> checked(text, () -> lagging(name, text)));
    return new PatternName(name, null, lagging);
  }

  private Compute lagging(String name, Setting text) {
    Compute written = definition(name, text.text());
    // AND reads its operand as a condition, and refuses one that can never be.
    return Type.BOOLEAN.equals(written.types().get(name))
        ? written
        : definition(name, "(" + text.text() + ") AND TRUE");
  }

  private Compute definition(String name, String text) {
    return Compute.builder(step.zone(), step.types(), Scope.DEFINITION).add(name, text).build();
  }

  private Compute readCompute(StepKey key, List<String> taken) {
    Map<String, Type> truths = new LinkedHashMap<>();
    names.names().forEach(name -> truths.put(name, Type.BOOLEAN));
    FieldTypes types = step.types().with(truths);
    Compute.Builder builder = Compute.builder(step.zone(), types).keyedBy(key.fields());
    Map<String, Setting> written =
        step.all().find("compute").map(compute -> step.named(compute, taken)).orElse(Map.of());
    written.forEach(
        (name, text) -> {
          Supplier<Compute> alone =
              () -> Compute.builder(step.zone(), types).add(name, text.text()).build();
          checked(text, alone).fields().stream()
              .filter(field -> names.indexOf(field) == Layout.ABSENT)
              .forEach(field -> step.requireOfInput(field, text));
          step.afterHeaders(() -> checked(text, alone));
          builder.add(name, text.text());
        });
    return builder.build();
  }
}
