package dev.mullion.step;

import dev.mullion.expr.EventTime;
import dev.mullion.expr.Expression;
import dev.mullion.plan.AlertOperation;
import dev.mullion.plan.LookupOperation;
import dev.mullion.plan.MatchOperation;
import dev.mullion.plan.RunningOperation;
import dev.mullion.plan.Step;
import dev.mullion.plan.StepOperation;
import dev.mullion.plan.TrailingOperation;
import dev.mullion.plan.WindowOperation;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Key;
import dev.mullion.row.Row;
import dev.mullion.transforms.event.Event;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Passes single rows through a step with no pipeline, as {@code advise} does. */
public final class StepPreview {
  private final @Nullable Expression where;
  private final @Nullable EventTime eventTime;
  private final RowMapper mapper;
  private final UnaryOperator<Row> afterwards;
  private final Consumer<Row> inputs;

  /** Reads the table of a lookup. */
  public StepPreview(Step step) {
    where = step.where();
    eventTime = step.eventTime();
    mapper = RowMapper.of(step);
    inputs = inputsOf(step.operation());
    if (step.operation() instanceof LookupOperation lookup) {
      Map<Key, Row> table = lookup.loader().load(lookup.tableKey().fields().byValue());
      TableJoiner<Row> rows = TableJoiner.of(step, lookup, OutputMode.finals(), false);
      afterwards = row -> rows.joiner().join(row, rows.finder().find(row, table::get));
    } else {
      afterwards = UnaryOperator.identity();
    }
  }

  /** Reads what a stateful operation needs of a row, which may reject it. */
  private static Consumer<Row> inputsOf(StepOperation operation) {
    if (operation instanceof WindowOperation window) {
      SessionGap gap = SessionGap.of(window);
      Consumer<Row> computed = window.compute()::inputsOf;
      return gap == null ? computed : computed.andThen(gap::millisOf);
    } else if (operation instanceof RunningOperation running) {
      return running.compute()::inputsOf;
    } else if (operation instanceof TrailingOperation trailing) {
      return trailing.compute()::inputsOf;
    } else if (operation instanceof MatchOperation match) {
      return new MatchEvents(match)::of;
    } else if (operation instanceof AlertOperation alert) {
      return alert.when()::test;
    }
    return row -> {};
  }

  /**
   * What comes out of a stateless step for a row of {@code event}. That is nothing if the row is
   * filtered or rejected.
   */
  public List<Row> results(Row row, Event<?> event) {
    return through(row, event, seen -> mapper.map(row, seen).stream().map(afterwards).toList());
  }

  /** What gets as far as a stateful step's state, as its key reads it. */
  public List<Row> arriving(Row row, Event<?> event) {
    return through(
        row,
        event,
        seen -> {
          inputs.accept(seen);
          return mapper.map(seen, seen);
        });
  }

  private List<Row> through(Row row, Event<?> event, Function<Row, List<Row>> operation) {
    Row seen = eventTime == null ? row : eventTime.addTo(row, event);
    try {
      return where == null || where.test(seen) ? operation.apply(seen) : List.of();
    } catch (BadValueException rejected) {
      return List.of();
    }
  }
}
