package dev.mullion.transforms;

import dev.mullion.transforms.WindowResult.Pane;
import dev.mullion.transforms.engine.KeyContext;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import java.util.ArrayList;
import java.util.List;
import java.util.ListIterator;
import org.apache.beam.sdk.coders.Coder;

/**
 * The panes of a key's sessions whose bounds have since changed. Each is retracted just before the
 * pane that replaces it, so a reader is never left with neither.
 */
final class Retractions<O> {
  private final KeyContext<?, WindowResult<O>> context;

  /** Sessions that are cut anew can get old bounds back, and must then outrank the retraction. */
  private final boolean remembers;

  /** Panes to be retracted, and retractions that are remembered. */
  private final List<WindowResult<O>> rows = new ArrayList<>();

  Retractions(KeyContext<?, WindowResult<O>> context, boolean remembers) {
    this.context = context;
    this.remembers = remembers;
  }

  void add(WindowResult<O> shown) {
    rows.add(shown);
  }

  /** Retracts what {@code pane} replaces, and returns it with a revision above all of its own. */
  WindowResult<O> replaceWith(WindowResult<O> pane) {
    WindowResult<O> ranked = pane;
    for (ListIterator<WindowResult<O>> each = rows.listIterator(); each.hasNext(); ) {
      WindowResult<O> row = each.next();
      if (row.pane() != Pane.RETRACT
          && row.startMillis() < pane.endMillis()
          && pane.startMillis() < row.endMillis()) {
        row = row.retracted();
        context.emitPane(row, row.endMillis() - 1, context.keyPosition());
        if (remembers) {
          each.set(row);
        } else {
          each.remove();
        }
      }
      if (row.startMillis() == pane.startMillis() && row.endMillis() == pane.endMillis()) {
        ranked = ranked.outranking(row);
      }
    }
    return ranked;
  }

  void forgetEndingBy(long time) {
    rows.removeIf(row -> row.pane() == Pane.RETRACT && row.endMillis() <= time);
  }

  void write(Coder<WindowResult<O>> coder, ByteSink out) {
    out.writeLong(rows.size());
    rows.forEach(row -> out.write(coder, row));
  }

  void read(Coder<WindowResult<O>> coder, ByteSource in) {
    for (int left = in.readInt(); left > 0; left--) {
      rows.add(in.read(coder));
    }
  }
}
