package dev.mullion.sink.reconcile;

import dev.mullion.row.Field;
import dev.mullion.row.Values;
import dev.mullion.sink.Result;
import dev.mullion.transforms.event.Event;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The latest result for each key of a sink that keeps one row for each key. A row that a crash
 * undoes may have taken that result's place, which it must then get back.
 */
final class KeyHolders {
  private final List<Field> fields;
  private final Reconciliation settings;
  private final KeptRows holders;

  KeyHolders(Reconciliation settings, StateTable table) {
    this.fields = settings.rowKey().stream().map(Field::named).toList();
    this.settings = settings;
    this.holders = new KeptRows(table);
  }

  void note(Event<Result> made) {
    String key = keyOf(made);
    if (key == null) {
      return;
    }
    Event<Result> holder = holders.get(key);
    if (made.value().change() != Result.Change.PUT) {
      if (holder != null && holder.position().equals(made.position())) {
        holders.remove(key);
      }
    } else if (holder == null || replaces(made, holder)) {
      holders.put(key, made, settings.finalAfter(made) + Ledger.REMEMBERED_MILLIS);
    }
  }

  /** Drops the keys that no result can have again. A key without a window may always come back. */
  void forget(long finalBefore) {
    if (settings.keyHasWindow()) {
      holders.sweepIfDue(finalBefore);
    }
  }

  /** The latest result that has the key of {@code row}. */
  @Nullable Event<Result> rivalOf(Event<Result> row) {
    String key = keyOf(row);
    return key == null ? null : holders.get(key);
  }

  boolean shareAKey(Event<Result> first, Event<Result> second) {
    String key = keyOf(first);
    return key != null && key.equals(keyOf(second));
  }

  /** Whether {@code written} holds a key of the sink that {@code correction} does not have. */
  boolean leavesKey(Event<Result> written, Event<Result> correction) {
    return written.value().change() == Result.Change.PUT
        && keyOf(written) != null
        && !shareAKey(written, correction);
  }

  /** The panes of one window may hand a key, such as a rank, from one result to another. */
  private boolean replaces(Event<Result> made, Event<Result> holder) {
    return settings.hasPanes()
        ? made.time() >= holder.time()
        : Event.<Result>order().compare(made, holder) >= 0;
  }

  /** Null for a row that the sink will reject. It has the fields' names, which a job may change. */
  private @Nullable String keyOf(Event<Result> row) {
    StringBuilder key = new StringBuilder();
    for (Field field : fields) {
      Object value = field.get(row.value().row());
      if (value == null) {
        return null;
      }
      key.append(field.name()).append('\0').append(Values.keyText(value)).append('\0');
    }
    return key.toString();
  }
}
