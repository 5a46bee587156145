package dev.mullion.step;

import dev.mullion.plan.JobPlan;
import dev.mullion.plan.Step;
import dev.mullion.plan.StreamSchema;
import dev.mullion.plan.Union;
import dev.mullion.plan.WindowOperation;
import dev.mullion.row.Field;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.time.BadTimeException;
import dev.mullion.time.TimeField;
import dev.mullion.time.TimeReader;
import dev.mullion.transforms.event.Event;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the rows of one input of a {@link Union} like the others'. Threads may share one. */
public final class UnionRows implements Serializable {
  private static final long serialVersionUID = 1;

  /** Where each field of rows with the layout {@code before} goes. */
  private static final class Places {
    final Layout before;
    final Layout after;
    final int[] indexes;

    Places(Layout before, Layout shared) {
      this.before = before;
      List<String> names = new ArrayList<>(shared.names());
      this.indexes = new int[before.size()];
      Arrays.fill(indexes, Layout.ABSENT);
      for (int i = 0; i < shared.size(); i++) {
        int own = before.indexOf(shared.name(i));
        // Of two fields that differ only in case, each goes to the name that is spelled as it is.
        if (own != Layout.ABSENT && shared.indexOf(before.name(own)) == i) {
          indexes[own] = i;
        }
      }
      for (int own = 0; own < indexes.length; own++) {
        if (indexes[own] == Layout.ABSENT) {
          indexes[own] = names.size();
          names.add(before.name(own));
        }
      }
      this.after = Layout.of(names).withTwins(before.twins());
    }
  }

  private final byte[] mark;
  private final Layout shared;
  private final List<TimeField> toInstants = new ArrayList<>();
  private transient volatile @Nullable Places last;

  /** For the rows that {@code step} gets from {@code input}. */
  public UnionRows(JobPlan plan, Step step, String input) {
    List<StreamSchema> schemas = step.from().stream().map(plan::schemaOf).toList();
    Layout all = Layout.of();
    // A window writes none of its input's fields, and reads one that is absent as null.
    if (!(step.operation() instanceof WindowOperation)) {
      for (StreamSchema schema : schemas) {
        all = schema.hasMore() ? all : all.plus(schema.names());
      }
    }
    this.mark = Union.markOf(input);
    this.shared = all;
    plan.schemaOf(input)
        .types()
        .forEach(
            (field, type) -> {
              TimeReader reader = type.timeReader();
              if (reader != null
                  && Union.needsInstants(schemas.stream().map(it -> it.typeOf(field)).toList())) {
                toInstants.add(new TimeField(Field.named(field), reader));
              }
            });
  }

  /** The event with the union's fields in their order, and a position that names its input. */
  public <V> Event<V> apply(Event<V> event, OutputMode<V> mode) {
    Row row = mode.rowOf(event.value());
    V value = row == null ? event.value() : mode.withRow(event.value(), aligned(withInstants(row)));
    return new Event<>(value, event.time(), event.position().then(mark), event.watermark());
  }

  private Row withInstants(Row row) {
    if (toInstants.isEmpty()) {
      return row;
    }
    @Nullable Object[] values = row.copyValues(row.layout().size());
    for (TimeField time : toInstants) {
      Object written = time.field().get(row);
      try {
        if (written != null) {
          time.field().replace(values, row.layout(), time.reader().readExact(written));
        }
      } catch (BadTimeException notATime) {
        // It stays as it is, and rejects its row in the step that wants it as a time.
      }
    }
    return Row.of(row.layout(), values);
  }

  private Row aligned(Row row) {
    if (shared.size() == 0 || shared.equals(row.layout())) {
      return row;
    }
    Places places = last;
    if (places == null || !places.before.equals(row.layout())) {
      places = new Places(row.layout(), shared);
      last = places;
    }
    @Nullable Object[] values = new Object[places.after.size()];
    for (int i = 0; i < places.indexes.length; i++) {
      values[places.indexes[i]] = row.get(i);
    }
    return Row.of(places.after, values);
  }
}
