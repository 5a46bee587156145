package dev.mullion.jobfile;

import dev.mullion.expr.Type;
import dev.mullion.job.Setting;
import dev.mullion.plan.Union;
import dev.mullion.row.Layout;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The fields of several inputs that are read as one. A field that an input lacks is null in its
 * rows, so only one that all of them lack is a mistake, and that waits for {@link #settle}.
 */
final class UnionFields implements Fields {
  private final String owners;
  private final List<Fields> inputs;
  private final Map<String, Setting> named = new LinkedHashMap<>();

  UnionFields(String owners, List<Fields> inputs) {
    this.owners = owners;
    this.inputs = inputs;
  }

  @Override
  public void require(String field, Setting at) {
    if (!hasMore() && !surelyHas(field)) {
      throw Fields.Exact.unknown(field, at, owners, known());
    }
    named.putIfAbsent(field, at);
    requireIfPresent(field, at);
  }

  @Override
  public void requireIfPresent(String field, Setting at) {
    inputs.forEach(input -> input.requireIfPresent(field, at));
  }

  /** Refuses a field that no input has, and returns whether any was named. */
  boolean settle() {
    named.forEach(
        (field, at) -> {
          List<Fields> holders = holdersOf(field);
          if (holders.isEmpty()) {
            throw Fields.Exact.unknown(field, at, owners, known());
          } else if (holders.size() == 1 || !mayHave(field)) {
            // If it lacks the field, the source refuses it and names those that it has.
            holders.get(0).require(field, at);
          }
        });
    return !named.isEmpty();
  }

  private List<Fields> holdersOf(String field) {
    return inputs.stream().filter(input -> input.hasMore() || input.surelyHas(field)).toList();
  }

  @Override
  public boolean mayHave(String field) {
    return surelyHas(field) || inputs.stream().anyMatch(input -> input.mayHave(field));
  }

  @Override
  public Type typeOf(String field) {
    return Union.typeOf(holdersOf(field).stream().map(input -> input.typeOf(field)).toList());
  }

  @Override
  public void requireAll() {
    inputs.forEach(Fields::requireAll);
  }

  @Override
  public List<String> known() {
    Layout all = Layout.of();
    for (Fields input : inputs) {
      all = all.plus(input.known());
    }
    return all.names();
  }

  @Override
  public boolean hasMore() {
    return inputs.stream().anyMatch(Fields::hasMore);
  }
}
