package dev.mullion.expr;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.mullion.row.Json;
import dev.mullion.row.Row;
import dev.mullion.row.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * {@code json_extract(text, '$.a.b[0]')}.
 *
 * @param steps each a member's name, or an item's index from 0
 */
record JsonPath(Expression document, List<Object> steps) implements Node {
  private static final Pattern STEP =
      Pattern.compile(
          "\\.([^.\\[\\]\"*]+)|\\.\"([^\"]*)\"|\\[\"([^\"]*)\"\\]|\\['([^']*)'\\]|\\[(\\d{1,9})\\]");
  private static final int INDEX_GROUP = 5;

  static Node extract(Arguments arguments) {
    String path = arguments.constant(1, "the path of json_extract");
    List<Object> steps = new ArrayList<>();
    Matcher step = STEP.matcher(path);
    int at = 1;
    while (at < path.length() && step.find(at) && step.start() == at) {
      int group = 1;
      while (step.group(group) == null) {
        group++;
      }
      steps.add(group == INDEX_GROUP ? Integer.valueOf(step.group(group)) : step.group(group));
      at = step.end();
    }
    if (!path.startsWith("$") || at != path.length()) {
      throw new ExpressionException(
          "%s is not a path to one value; write it as '$.lines[0].qty' or '$.\"a name\"'"
              .formatted(arguments.get(1)));
    }
    return new JsonPath(arguments.get(0), List.copyOf(steps));
  }

  @Override
  public @Nullable Object evaluate(Row row) {
    Object value = document.evaluate(row);
    if (value != null && Values.isText(value)) {
      value = Json.parse(value.toString(), document.text());
    }
    for (Object step : steps) {
      if (step instanceof Integer index) {
        value = value instanceof List<?> items && index < items.size() ? items.get(index) : null;
      } else {
        value = value instanceof Map<?, ?> members ? members.get(step) : null;
      }
    }
    return value;
  }
}
