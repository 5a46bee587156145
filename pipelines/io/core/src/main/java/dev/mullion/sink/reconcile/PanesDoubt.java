package dev.mullion.sink.reconcile;

import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.sink.Result;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import java.math.BigDecimal;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A result whose panes are discarding, so that the reader keeps them all. A pane that the restored
 * job does not make again is cancelled alone, by a retraction that names its revision.
 */
final class PanesDoubt extends Doubt {
  private static final String RETRACTS = "retracts";

  /** The rows that were written and have not been made again, by revision. */
  private final NavigableMap<Long, Event<Result>> unconfirmed = new TreeMap<>();

  PanesDoubt(Event<Result> written) {
    super(written);
  }

  PanesDoubt(ByteSource in) {
    super(in);
    for (long left = in.readLong(); left > 0; left--) {
      Event<Result> row = in.read(CODER);
      unconfirmed.put(Revisions.of(row), row);
    }
  }

  @Override
  void recall(Event<Result> written) {
    super.recall(written);
    Long cancelled = cancelledBy(written);
    if (cancelled != null) {
      unconfirmed.remove(cancelled);
    }
    unconfirmed.put(Revisions.of(written), written);
  }

  @Override
  void remake(Event<Result> made, Consumer<Event<Result>> out) {
    Event<Result> same = unconfirmed.get(Revisions.of(made));
    // After a raised revision a lower one would be out of order, which matters to a retraction.
    if (!raised && same != null && Revisions.sayTheSame(made, same)) {
      unconfirmed.remove(Revisions.of(made));
      out.accept(made);
    } else {
      settle(out);
      out.accept(supersede(made, true));
    }
    open = !unconfirmed.isEmpty();
  }

  @Override
  void settle(Consumer<Event<Result>> out) {
    for (Event<Result> row : unconfirmed.values()) {
      out.accept(cancelledBy(row) == null ? supersede(cancelling(row), true) : row);
    }
    unconfirmed.clear();
    open = false;
  }

  /** The order of these rows does not matter, so a late write covers nothing. */
  @Override
  void repeat(Consumer<Event<Result>> out) {}

  @Override
  void writeTo(ByteSink out) {
    super.writeTo(out);
    out.writeLong(unconfirmed.size());
    unconfirmed.values().forEach(row -> out.write(CODER, row));
  }

  private static Event<Result> cancelling(Event<Result> pane) {
    Row row = pane.value().row();
    Layout layout = row.layout().plus(List.of(RETRACTS));
    @Nullable Object[] values = row.copyValues(layout.size());
    values[layout.indexOf(RETRACTS)] = BigDecimal.valueOf(Revisions.of(pane));
    return pane.withValue(
        new Result(Row.of(layout, values), 0, Result.Change.RETRACT, pane.value().partial()));
  }

  private static @Nullable Long cancelledBy(Event<Result> row) {
    return row.value().change() == Result.Change.RETRACT
            && row.value().row().get(RETRACTS) instanceof BigDecimal revision
        ? revision.longValue()
        : null;
  }
}
