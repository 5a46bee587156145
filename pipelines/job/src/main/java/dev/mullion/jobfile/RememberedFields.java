package dev.mullion.jobfile;

import dev.mullion.expr.Type;
import dev.mullion.job.Setting;
import dev.mullion.row.Field;
import dev.mullion.row.Layout;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A step's fields, worked out once they can no longer change. Each step asks all those before it,
 * and they ask again, so a chain would otherwise take time in the fourth power of its length.
 */
final class RememberedFields implements Fields {
  private final Fields fields;
  private final Set<String> required = new HashSet<>();
  private final Set<String> requiredIfPresent = new HashSet<>();
  private final Map<String, Type> types = new HashMap<>();
  private boolean allRequired;
  private @Nullable Layout complete;

  RememberedFields(Fields fields) {
    this.fields = fields;
  }

  @Override
  public Type typeOf(String field) {
    return types.computeIfAbsent(field, fields::typeOf);
  }

  @Override
  public void requireIfPresent(String field, Setting at) {
    if (requiredIfPresent.add(field)) {
      fields.requireIfPresent(field, at);
    }
  }

  @Override
  public void require(String field, Setting at) {
    if (hasMore() || required.add(field)) {
      fields.require(field, at);
    }
  }

  @Override
  public void requireAll() {
    if (!allRequired) {
      allRequired = true;
      fields.requireAll();
    }
  }

  @Override
  public List<String> known() {
    Layout layout = complete();
    return layout == null ? fields.known() : layout.names();
  }

  @Override
  public boolean hasMore() {
    return complete() == null;
  }

  @Override
  public boolean surelyHas(String field) {
    Layout layout = complete();
    return layout == null
        ? fields.surelyHas(field)
        : Field.named(field).indexIn(layout) != Layout.ABSENT;
  }

  @Override
  public boolean mayHave(String field) {
    return fields.mayHave(field);
  }

  private @Nullable Layout complete() {
    if (complete == null && !fields.hasMore()) {
      complete = Layout.of(fields.known());
    }
    return complete;
  }
}
