package dev.mullion.jobfile;

import dev.mullion.expr.Expression;
import dev.mullion.job.Setting;
import dev.mullion.plan.NamedValue;
import dev.mullion.plan.StepOperation;
import dev.mullion.row.Layout;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Reads the steps that make rows of each row alone. */
final class RowStepReader {
  /** The last AS, before a plain or quoted name. A title such as "Known As Name" has none. */
  private static final Pattern NAMED =
      Pattern.compile(
          "(?s)(.*\\S)\\s(?:AS|as)\\s+(?:([\\p{L}\\p{M}\\p{N}_]+)|\"((?:[^\"]|\"\")++)\")\\s*");

  private static final Pattern QUOTED = Pattern.compile("\"[^\"]+\"");

  private RowStepReader() {}

  static OperationDraft passOn(StepSettings step) {
    return new OperationDraft(new StepOperation.PassOn(), step.input(), step.fields());
  }

  static OperationDraft set(StepSettings step) {
    List<NamedValue> fields = new ArrayList<>();
    step.named(step.chosen(), List.of())
        .forEach((name, text) -> fields.add(NamedValue.computed(name, step.expression(text))));
    return new OperationDraft(
        new StepOperation.SetFields(List.copyOf(fields)),
        step.input(),
        step.fields().plus(NamedValue.typesOf(fields)));
  }

  static OperationDraft explode(StepSettings step) {
    List<Setting> fields = List.copyOf(step.named(step.chosen(), List.of()).values());
    if (fields.size() > 1) {
      throw fields.get(1).error("explode takes one list; explode the next in a step of its own");
    }
    Setting field = fields.get(0);
    Expression list = step.expression(field, Expression::requireList);
    return new OperationDraft(
        new StepOperation.Explode(field.name(), list),
        step.input().exploded(),
        step.fields().plus(Map.of(field.name(), list.type().item())));
  }

  static OperationDraft select(StepSettings step) {
    Map<String, NamedValue> selected = new LinkedHashMap<>();
    Set<String> folded = new HashSet<>();
    for (Setting item : step.chosen().list()) {
      NamedValue value = selected(step, item);
      boolean twin = !folded.add(Layout.fold(value.name())) && value.expression() != null;
      if (selected.put(value.name(), value) != null || twin) {
        throw item.invalid(
            value.expression() == null
                ? "is listed twice; remove one"
                : "makes a second field named %s; give it another name".formatted(value.name()));
      }
    }
    if (selected.isEmpty()) {
      throw step.chosen().invalid("is empty; list the fields to keep");
    }
    List<NamedValue> fields = List.copyOf(selected.values());
    return new OperationDraft(
        new StepOperation.SelectFields(fields),
        step.input()
            .withKeyFields(
                step.input().keyFields().stream().map(key -> renamed(key, fields)).toList()),
        Fields.exactly(step.name(), NamedValue.typesOf(fields)));
  }

  /** A field by its name, or {@code EXPRESSION AS NAME}. */
  private static NamedValue selected(StepSettings step, Setting item) {
    String text = item.text();
    if (!step.fields().surelyHas(text)) {
      Matcher named = NAMED.matcher(text);
      if (named.matches()) {
        String name =
            named.group(2) != null ? named.group(2) : named.group(3).replace("\"\"", "\"");
        return NamedValue.computed(name, step.expression(item, named.group(1), any -> any));
      } else if (QUOTED.matcher(text).matches()) {
        return NamedValue.computed(text.substring(1, text.length() - 1), step.expression(item));
      } else if (StringUtils.countMatches(text, '(') > StringUtils.countMatches(text, ')')) {
        throw item.invalid(
            "lacks its closing bracket: inside [ ] a comma ends an item, so put the whole of EXPRESSION AS NAME in quotes");
      }
    }
    step.requireOfInput(text, item);
    return NamedValue.field(text, step.types());
  }

  /** The name under which a key field goes on, so that files are still sorted by it. */
  private static String renamed(String key, List<NamedValue> fields) {
    return fields.stream()
        .filter(field -> field.copied().map(Layout::fold).equals(Optional.of(Layout.fold(key))))
        .map(NamedValue::name)
        .findFirst()
        .orElse(key);
  }
}
