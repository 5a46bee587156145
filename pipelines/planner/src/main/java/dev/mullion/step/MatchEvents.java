package dev.mullion.step;

import static java.util.Objects.requireNonNull;

import dev.mullion.aggregate.Aggregated;
import dev.mullion.aggregate.Compute;
import dev.mullion.aggregate.Inputs;
import dev.mullion.expr.Expression;
import dev.mullion.plan.MatchOperation;
import dev.mullion.plan.MatchOperation.PatternName;
import dev.mullion.row.Extension;
import dev.mullion.row.Field;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Makes a {@link MatchEvent} of each row, and reads it again after the shuffle. Which name takes a
 * row is known only then, so the aggregates' inputs are read for each name that could.
 */
public final class MatchEvents implements Serializable {
  private static final long serialVersionUID = 1;

  private final List<PatternName> names;
  private final Compute compute;

  /** The names that the aggregates read, and each name's place among them, if it has one. */
  private final Extension truths;

  private final int[] truthOf;
  private final Layout ownLayout;
  private final List<Field> ownFields;

  public MatchEvents(MatchOperation match) {
    names = match.names();
    compute = match.compute();
    Set<String> read = compute.fields().stream().map(Layout::fold).collect(Collectors.toSet());
    List<String> used =
        names.stream()
            .map(PatternName::name)
            .filter(name -> read.contains(Layout.fold(name)))
            .toList();
    truths = new Extension(used);
    truthOf = names.stream().mapToInt(name -> used.indexOf(name.name())).toArray();
    List<String> own =
        names.stream()
            .filter(name -> name.lagging() != null)
            .flatMap(name -> requireNonNull(name.lagging()).fields().stream())
            .distinct()
            .toList();
    ownLayout = Layout.of(own);
    ownFields = own.stream().map(Field::named).toList();
  }

  /** Throws {@link dev.mullion.row.BadValueException} to reject the row. */
  public MatchEvent of(Row row) {
    List<@Nullable Inputs> taken = new ArrayList<>(names.size());
    List<@Nullable Inputs> lagged = new ArrayList<>(names.size());
    for (int i = 0; i < names.size(); i++) {
      Expression condition = names.get(i).condition();
      Compute lagging = names.get(i).lagging();
      boolean mayTake = condition == null || condition.test(row);
      taken.add(mayTake ? compute.inputsOf(takenBy(i, row)) : null);
      lagged.add(lagging == null ? null : lagging.inputsOf(row));
    }
    List<@Nullable Object> own = new ArrayList<>(ownFields.size());
    ownFields.forEach(field -> own.add(field.get(row)));
    return new MatchEvent(taken, lagged, own);
  }

  private Row takenBy(int name, Row row) {
    if (truths.names().isEmpty()) {
      return row;
    }
    Object[] values = new Object[truths.names().size()];
    Arrays.setAll(values, place -> place == truthOf[name]);
    return truths.apply(row, values);
  }

  /** Whether a name that uses {@code lag} takes the event, given what its calls returned. */
  public boolean takes(int name, MatchEvent event, Aggregated lags) {
    Compute lagging = requireNonNull(names.get(name).lagging());
    return Boolean.TRUE.equals(lagging.valuesOf(lags, Row.of(ownLayout, event.own().toArray()))[0]);
  }
}
