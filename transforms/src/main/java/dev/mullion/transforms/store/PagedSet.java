package dev.mullion.transforms.store;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.coders.Coder;
import org.jspecify.annotations.Nullable;

/**
 * A sorted set of any size whose operations touch O(log n) pages. It is a B+ tree whose root stays
 * in the key's own cell, so a small set has no page. A page goes when it is empty, and is never
 * merged with its neighbour.
 *
 * <p>Items are found by a probe, which says whether an item lies before (negative), at (zero) or
 * after (positive) the place that is sought.
 */
@Internal
public final class PagedSet<T> {
  private static final int PAGE_ITEMS = 32;

  private final Pages pages;
  private final Coder<T> coder;
  private final Comparator<T> order;
  private final SetPage root = new SetPage(0, true);

  public PagedSet(Pages pages, Coder<T> coder, Comparator<T> order) {
    this.pages = pages;
    this.coder = coder;
    this.order = order;
  }

  public boolean isEmpty() {
    return root.items.isEmpty() && root.children.isEmpty();
  }

  /** The first item, of a set that has one. */
  public T first() {
    SetPage page = root;
    while (!page.isLeaf()) {
      page = page.child(0);
    }
    return page.items.get(0);
  }

  /** The one item at which {@code probe} gives zero, if there is one. */
  public @Nullable T find(ToIntFunction<T> probe) {
    SetPage page = root;
    while (!page.isLeaf()) {
      page = page.child(page.countBelow(probe, 1));
    }
    int index = page.countBelow(probe, 0);
    return page.holdsAt(index, probe) ? page.items.get(index) : null;
  }

  /** Adds an item, in place of any equal one. Put an item again after changing it. */
  public void put(T item) {
    put(root, item, other -> order.compare(other, item));
    if (root.items.size() > PAGE_ITEMS) {
      SetPage only = new SetPage(pages.newId(), true);
      only.takeAllOf(root);
      only.markChanged();
      root.children.add(only);
      root.split(0);
    }
  }

  private void put(SetPage page, T item, ToIntFunction<T> probe) {
    if (page.isLeaf()) {
      int index = page.countBelow(probe, 0);
      if (page.holdsAt(index, probe)) {
        page.items.set(index, item);
      } else {
        page.items.add(index, item);
      }
      page.markChanged();
      return;
    }
    int index = page.countBelow(probe, 1);
    SetPage child = page.child(index);
    put(child, item, probe);
    if (child.items.size() > PAGE_ITEMS) {
      page.split(index);
    }
  }

  /** Removes the item equal to this one, if there is one. */
  public void remove(T item) {
    remove(root, other -> order.compare(other, item));
    while (root.children.size() == 1) {
      SetPage only = root.child(0);
      root.children.clear();
      root.takeAllOf(only);
      pages.delete(only.id, only);
    }
  }

  private void remove(SetPage page, ToIntFunction<T> probe) {
    if (page.isLeaf()) {
      int index = page.countBelow(probe, 0);
      if (page.holdsAt(index, probe)) {
        page.items.remove(index);
        page.markChanged();
      }
      return;
    }
    int index = page.countBelow(probe, 1);
    SetPage child = page.child(index);
    remove(child, probe);
    if (child.items.isEmpty() && child.children.isEmpty()) {
      pages.delete(child.id, page.children.remove(index));
      if (!page.items.isEmpty()) {
        page.items.remove(Math.max(index - 1, 0));
      }
      page.markChanged();
    }
  }

  /** Visits the items that {@code probe} does not put before it, while {@code visitor} agrees. */
  public void visitFrom(ToIntFunction<T> probe, Predicate<T> visitor) {
    visitFrom(root, probe, visitor);
  }

  private boolean visitFrom(SetPage page, ToIntFunction<T> probe, Predicate<T> visitor) {
    int size = page.isLeaf() ? page.items.size() : page.children.size();
    for (int i = page.countBelow(probe, 0); i < size; i++) {
      boolean goesOn =
          page.isLeaf()
              ? visitor.test(page.items.get(i))
              : visitFrom(page.child(i), probe, visitor);
      if (!goesOn) {
        return false;
      }
    }
    return true;
  }

  public void write(ByteSink out) {
    root.write(out);
  }

  public void read(ByteSource in) {
    root.read(in);
  }

  /** A leaf of items, or a branch whose item i is the lower bound of its child i + 1. */
  private final class SetPage extends Page {
    final List<T> items = new ArrayList<>();
    final List<SetPage> children = new ArrayList<>();
    private boolean loaded;

    SetPage(long id, boolean loaded) {
      super(id);
      this.loaded = loaded;
    }

    boolean isLeaf() {
      return children.isEmpty();
    }

    SetPage child(int index) {
      SetPage child = children.get(index);
      if (!child.loaded) {
        child.read(pages.load(child));
        child.loaded = true;
      }
      return child;
    }

    /** How many items the probe gives less than {@code limit}. */
    int countBelow(ToIntFunction<T> probe, int limit) {
      int low = 0;
      int high = items.size();
      while (low < high) {
        int middle = (low + high) >>> 1;
        if (probe.applyAsInt(items.get(middle)) < limit) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return low;
    }

    boolean holdsAt(int index, ToIntFunction<T> probe) {
      return index < items.size() && probe.applyAsInt(items.get(index)) == 0;
    }

    void split(int index) {
      SetPage left = children.get(index);
      SetPage right = new SetPage(pages.newId(), true);
      int half = left.items.size() / 2;
      move(left.items.subList(half, left.items.size()), right.items);
      if (left.isLeaf()) {
        items.add(index, right.items.get(0));
      } else {
        items.add(index, right.items.remove(0));
        move(left.children.subList(half + 1, left.children.size()), right.children);
      }
      children.add(index + 1, right);
      left.markChanged();
      right.markChanged();
      markChanged();
    }

    void takeAllOf(SetPage other) {
      move(other.items, items);
      move(other.children, children);
    }

    /** The root is written with its key. */
    void markChanged() {
      if (id != root.id) {
        pages.markChanged(this);
      }
    }

    @Override
    void write(ByteSink out) {
      out.writeLong(items.size());
      items.forEach(item -> out.write(coder, item));
      out.writeLong(children.size());
      children.forEach(child -> out.writeLong(child.id));
    }

    void read(ByteSource in) {
      for (int left = in.readInt(); left > 0; left--) {
        items.add(in.read(coder));
      }
      for (int left = in.readInt(); left > 0; left--) {
        children.add(new SetPage(in.readLong(), false));
      }
    }
  }

  private static <U> void move(List<U> from, List<U> to) {
    to.addAll(from);
    from.clear();
  }
}
