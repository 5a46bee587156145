package dev.mullion.transforms.store;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.coders.Coder;

/**
 * A first-in, first-out queue of any length whose operations touch at most one page. The newest
 * items stay in the key's own cell; a page is written once, when it is full.
 */
@Internal
public final class PagedQueue<T> {
  private static final int PAGE_ITEMS = 32;

  private final Pages pages;
  private final Coder<T> coder;
  private List<T> tail = new ArrayList<>();

  // Each page names the next before that one exists, so no page is rewritten to link it.
  private long firstId;
  private long nextId;
  private int takenFromFirst;
  private final Map<Long, Link> loaded = new HashMap<>();

  public PagedQueue(Pages pages, Coder<T> coder) {
    this.pages = pages;
    this.coder = coder;
  }

  public boolean isEmpty() {
    return firstId == nextId && tail.isEmpty();
  }

  public void add(T item) {
    tail.add(item);
    if (tail.size() == PAGE_ITEMS) {
      seal();
    }
  }

  /** The oldest item, of a queue that has one. */
  public T peek() {
    return firstId == nextId ? tail.get(0) : page(firstId).items.get(takenFromFirst);
  }

  /** Removes the oldest item, of a queue that has one. */
  public T remove() {
    if (firstId == nextId) {
      return tail.remove(0);
    }
    Link page = page(firstId);
    T item = page.items.get(takenFromFirst++);
    if (takenFromFirst == PAGE_ITEMS) {
      pages.delete(page.id, loaded.remove(page.id));
      firstId = page.followingId;
      takenFromFirst = 0;
    }
    return item;
  }

  public void clear() {
    while (!isEmpty()) {
      remove();
    }
  }

  /** Visits the items from the oldest on, for as long as {@code visitor} returns true. */
  public void visitWhile(Predicate<T> visitor) {
    int from = takenFromFirst;
    for (long id = firstId; id != nextId; id = page(id).followingId) {
      Link page = page(id);
      for (int i = from; i < PAGE_ITEMS; i++) {
        if (!visitor.test(page.items.get(i))) {
          return;
        }
      }
      from = 0;
    }
    for (T item : tail) {
      if (!visitor.test(item)) {
        return;
      }
    }
  }

  public void write(ByteSink out) {
    out.writeLong(firstId);
    out.writeLong(nextId);
    out.writeLong(takenFromFirst);
    writeItems(tail, out);
  }

  public void read(ByteSource in) {
    firstId = in.readLong();
    nextId = in.readLong();
    takenFromFirst = in.readInt();
    readItems(in, tail);
  }

  private void seal() {
    if (firstId == nextId) {
      firstId = nextId = pages.newId();
    }
    Link page = new Link(nextId, tail);
    nextId = page.followingId = pages.newId();
    tail = new ArrayList<>();
    pages.markChanged(page);
    loaded.put(page.id, page);
  }

  private Link page(long id) {
    return loaded.computeIfAbsent(id, this::load);
  }

  private Link load(long id) {
    Link page = new Link(id, new ArrayList<>(PAGE_ITEMS));
    ByteSource in = pages.load(page);
    page.followingId = in.readLong();
    readItems(in, page.items);
    return page;
  }

  private void writeItems(List<T> items, ByteSink out) {
    out.writeLong(items.size());
    items.forEach(item -> out.write(coder, item));
  }

  private void readItems(ByteSource in, List<T> items) {
    for (int left = in.readInt(); left > 0; left--) {
      items.add(in.read(coder));
    }
  }

  private final class Link extends Page {
    final List<T> items;
    long followingId;

    Link(long id, List<T> items) {
      super(id);
      this.items = items;
    }

    @Override
    void write(ByteSink out) {
      out.writeLong(followingId);
      writeItems(items, out);
    }
  }
}
