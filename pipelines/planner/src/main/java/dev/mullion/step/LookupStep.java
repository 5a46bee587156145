package dev.mullion.step;

import static dev.mullion.step.StepSettings.joda;

import dev.mullion.flow.Count;
import dev.mullion.flow.Explanation;
import dev.mullion.flow.Explanation.Topic;
import dev.mullion.flow.Flow;
import dev.mullion.flow.Form;
import dev.mullion.flow.JoinedFields;
import dev.mullion.flow.Shape;
import dev.mullion.flow.SourceFields;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.row.Key;
import dev.mullion.row.KeyFields;
import dev.mullion.row.Row;
import dev.mullion.source.file.FileTable;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventStream;
import dev.mullion.transforms.event.Timing;
import dev.mullion.transforms.lookup.Lookup;
import dev.mullion.transforms.lookup.PackedTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code lookup}: adds the fields of the table's row that has each row's key. */
final class LookupStep implements Operation {
  private final StepSettings step;
  private final String prefix;
  private final FileTable table;
  private final SourceFields columns = new SourceFields();
  private final KeyFields key;
  private final KeyFields tableKey;
  private final RowFinder finder;
  private final JoinedFields fields;
  private @Nullable Previewed previewed;

  LookupStep(StepSettings step) {
    this.step = step;
    Settings lookup = step.own().only("table", "key");
    Setting name = lookup.require("table", "users");
    table = step.job().table(name);
    columns.declare(table.schema());
    prefix = name.text() + "_";
    step.all().require("key", "user");
    key = step.key();
    tableKey = step.otherKey(lookup, columns);
    finder = new RowFinder(key, tableKey);
    fields = new JoinedFields(step.input().fields(), prefix, columns);
  }

  @Override
  public void check() {
    columns.learn(table.fields(columns.demand().fields()));
  }

  @Override
  public boolean settleFields() {
    return fields.settle();
  }

  @Override
  public Shape shape() {
    return step.input().withFields(fields);
  }

  private Optional<Duration> refresh() {
    return table.refresh().filter(every -> step.input().timing().kind() == Timing.Kind.LIVE);
  }

  @Override
  public Flow build(Wiring wiring) {
    FileTable file = table;
    KeyFields by = tableKey.byValue();
    List<String> named = columns.demand().fields();
    PackedTable<Key, Row> rows = file.load(by, named);
    Lookup<Key, Row> loaded =
        Lookup.in(rows, rows.keyCoder(), rows.rowCoder()).withMetricsNamespace(step.name());
    Lookup<Key, Row> lookup =
        refresh()
            .map(every -> loaded.withRefresh(joda(every), () -> file.load(by, named)))
            .orElse(loaded);
    return wiring.stateless(
        row -> List.of(row),
        new Enrich(step.name(), lookup, finder, new RowJoiner(prefix, columns.known())));
  }

  @Override
  public List<Row> preview(Row row) {
    if (previewed == null) {
      previewed =
          new Previewed(
              table.load(tableKey.byValue(), columns.demand().fields()),
              new RowJoiner(prefix, columns.known()));
    }
    return List.of(previewed.joiner.join(row, finder.find(row, previewed.rows::get)));
  }

  @Override
  public void explain(Explanation out) {
    out.say(
        Topic.DOES,
        "Adds, at once, the row of %s whose %s equals its %s, as %sFIELD. No match gives nulls."
            .formatted(
                table.describe(), Words.list(tableKey.names()), Words.list(key.names()), prefix));
    out.say(
        Topic.STATE,
        "The whole table, in each worker's memory, "
            + refresh().map(every -> "read again every " + Words.length(every)).orElse("read once")
            + ".");
  }

  private record Previewed(Map<Key, Row> rows, RowJoiner joiner) {}

  private static final class Enrich implements Wiring.Sequel {
    private final String step;
    private final Lookup<Key, Row> lookup;
    private final RowFinder finder;
    private final RowJoiner joiner;

    /** Of a flow's two forms, the one that counts is built first. */
    private boolean isCounted;

    Enrich(String step, Lookup<Key, Row> lookup, RowFinder finder, RowJoiner joiner) {
      this.step = step;
      this.lookup = lookup;
      this.finder = finder;
      this.joiner = joiner;
    }

    @Override
    public <V> EventStream<V> apply(String name, EventStream<V> rows, Form<V> form) {
      var enricher = new BatchJoiner<>(form, finder, joiner, isCounted ? null : step);
      isCounted = true;
      return rows.apply(name + ".lookup", lookup.batched(enricher, form.coder()));
    }
  }

  /** Counts the unmatched rows for {@code counted}, unless that is null. */
  private record BatchJoiner<V>(
      Form<V> form, RowFinder finder, RowJoiner joiner, @Nullable String counted)
      implements Lookup.BatchEnricher<Key, V, Row, V> {
    @Override
    public List<Event<V>> enrich(List<Event<V>> batch, Lookup.Rows<Key, Row> table) {
      List<Event<V>> joined = new ArrayList<>(batch.size());
      int unmatched = 0;
      for (Event<V> event : batch) {
        Row row = form.rowOf(event.value());
        if (row == null) {
          joined.add(event);
        } else {
          Row match = finder.find(row, table);
          unmatched += match == null ? 1 : 0;
          joined.add(event.withValue(form.withRow(event.value(), joiner.join(row, match))));
        }
      }
      if (counted != null) {
        Count.UNMATCHED.add(counted, unmatched);
      }
      return joined;
    }
  }
}
