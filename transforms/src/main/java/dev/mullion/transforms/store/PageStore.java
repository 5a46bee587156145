package dev.mullion.transforms.store;

import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.annotations.Internal;

/** Keeps a shard's {@link Page}s in cells, and writes each changed one once, at the commit. */
@Internal
public final class PageStore {
  private final Cells cells;
  private final List<Page> changed = new ArrayList<>();
  private int deleted;
  private long lastId;
  private long weight;

  public PageStore(Cells cells) {
    this.cells = cells;
  }

  long newId() {
    return ++lastId;
  }

  byte[] load(long id) {
    return cells.require(cellOf(id));
  }

  void remove(long id) {
    cells.remove(cellOf(id));
  }

  void noteChanged(Page page) {
    changed.add(page);
  }

  /** Notes that a changed page will not be written after all. */
  void noteDeleted() {
    deleted++;
  }

  void addWeight(long bytes) {
    weight += bytes;
  }

  /** Lets go of deleted pages, which a long run between commits would otherwise pile up. */
  public void releaseDeleted() {
    if (2 * deleted > changed.size()) {
      changed.removeIf(page -> !page.changed);
      deleted = 0;
    }
  }

  public void commit(ByteSink scratch) {
    for (Page page : changed) {
      if (page.changed) {
        page.write(scratch);
        int size = scratch.size();
        cells.put(cellOf(page.id), scratch.take());
        page.owner.written(page, size);
      }
    }
    changed.clear();
    deleted = 0;
  }

  /** A guess at the heap that all keys' pages and sliders take. */
  public long weight() {
    return weight;
  }

  public void write(ByteSink out) {
    out.writeLong(lastId);
  }

  public void read(ByteSource in) {
    lastId = in.readLong();
  }

  private static CellId cellOf(long id) {
    return CellId.of(CellId.Kind.PAGE, id);
  }
}
