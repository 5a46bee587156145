package dev.mullion.sink.reconcile;

import dev.mullion.row.Field;
import dev.mullion.row.Values;
import dev.mullion.sink.Result;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The latest result for each key of a sink that keeps one row for each key. A row that a crash
 * undoes may have taken that result's place, which it must then get back.
 */
final class KeyHolders {
  private final List<Field> fields;
  private final boolean panes;
  private final StateTable table;
  private final ByteSink scratch = new ByteSink();

  KeyHolders(Reconciliation settings, StateTable table) {
    this.fields = settings.rowKey().stream().map(Field::named).toList();
    this.panes = settings.hasPanes();
    this.table = table;
  }

  void note(Event<Result> made) {
    String key = keyOf(made);
    if (key == null) {
      return;
    }
    Event<Result> holder = holderOf(key);
    if (made.value().change() != Result.Change.PUT) {
      if (holder != null && holder.position().equals(made.position())) {
        table.remove(key);
      }
    } else if (holder == null || replaces(made, holder)) {
      scratch.reset();
      scratch.write(Doubt.CODER, made);
      table.put(key, scratch.take());
    }
  }

  /** The latest result that has the key of {@code row}. */
  @Nullable Event<Result> rivalOf(Event<Result> row) {
    String key = keyOf(row);
    return key == null ? null : holderOf(key);
  }

  boolean shareAKey(Event<Result> first, Event<Result> second) {
    String key = keyOf(first);
    return key != null && key.equals(keyOf(second));
  }

  /** The panes of one window may hand a key, such as a rank, from one result to another. */
  private boolean replaces(Event<Result> made, Event<Result> holder) {
    return panes ? made.time() >= holder.time() : Event.<Result>order().compare(made, holder) >= 0;
  }

  private @Nullable Event<Result> holderOf(String key) {
    byte[] stored = table.get(key);
    return stored == null ? null : new ByteSource(stored).read(Doubt.CODER);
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
