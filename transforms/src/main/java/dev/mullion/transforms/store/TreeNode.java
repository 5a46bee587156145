package dev.mullion.transforms.store;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A node of a {@link AggregateTree}. A leaf's slots hold partial aggregates. A branch's slots hold
 * children, each with its lowest key and its summary, which is null until someone needs it.
 */
final class TreeNode<A> extends Page {
  static final int CAPACITY = 32;

  /** The id of a root, which lives in its key's cell. */
  static final long ROOT = 0;

  /** A node is one over its capacity just before it splits. */
  private static final int ROOM = CAPACITY + 1;

  private static final long[] NO_LONGS = {};
  private static final Object[] NO_OBJECTS = {};

  private final Aggregator<?, A, ?> aggregator;
  int height;
  int size;
  long[] keys = NO_LONGS;
  long[] childIds = NO_LONGS;
  private @Nullable Object[] partials = NO_OBJECTS;
  private @Nullable Object[] children = NO_OBJECTS;
  private boolean unloaded;

  /** An empty leaf, which grows as it fills: most keys have only a few partial aggregates. */
  TreeNode(long id, Aggregator<?, A, ?> aggregator) {
    super(id);
    this.aggregator = aggregator;
  }

  boolean isLeaf() {
    return height == 0;
  }

  /** The last slot whose key is at most {@code key}, or -1. */
  int floor(long key) {
    if (size == 0 || keys[size - 1] <= key) {
      return size - 1;
    }
    if (size > 1 && keys[size - 2] <= key) {
      return size - 2;
    }
    int found = Arrays.binarySearch(keys, 0, size, key);
    return found >= 0 ? found : -found - 2;
  }

  /** The first slot that may hold a key of at least {@code key}. */
  int firstFrom(long key) {
    int slot = floor(key);
    return slot < 0 || (isLeaf() && keys[slot] < key) ? slot + 1 : slot;
  }

  PartialAggregate<A> partial(int slot) {
    return requireNonNull(summary(slot));
  }

  @SuppressWarnings("unchecked") // Java has no generic arrays.
  @Nullable PartialAggregate<A> summary(int slot) {
    return (PartialAggregate<A>) partials[slot];
  }

  void setSummary(int slot, @Nullable PartialAggregate<A> summary) {
    partials[slot] = summary;
  }

  @SuppressWarnings("unchecked") // Java has no generic arrays.
  @Nullable TreeNode<A> loadedChild(int slot) {
    return (TreeNode<A>) children[slot];
  }

  TreeNode<A> child(int slot, Pages pages) {
    TreeNode<A> child = loadedChild(slot);
    if (child == null || child.unloaded) {
      child = new TreeNode<>(childIds[slot], aggregator);
      child.read(pages.load(child));
      children[slot] = child;
    }
    return child;
  }

  @Override
  void unload() {
    unloaded = true;
    // An array that was promoted would keep its young contents alive until a full collection.
    Arrays.fill(partials, null);
    keys = NO_LONGS;
    partials = NO_OBJECTS;
  }

  void insertPartial(int slot, long key, PartialAggregate<A> partial) {
    if (size == keys.length) {
      int room = Math.min(Math.max(1, size * 4), ROOM);
      keys = Arrays.copyOf(keys, room);
      partials = Arrays.copyOf(partials, room);
    }
    open(slot, key);
    partials[slot] = partial;
  }

  void insertChild(int slot, TreeNode<A> child) {
    open(slot, child.keys[0]);
    partials[slot] = null;
    children[slot] = child;
    childIds[slot] = child.id;
  }

  /** Moves the slots from {@code from} on into {@code empty}, a new node. */
  void moveTail(int from, TreeNode<A> empty) {
    empty.allocate(height, ROOM);
    copy(from, empty, 0, size - from);
    empty.size = size - from;
    truncate(from);
  }

  /** Becomes a branch whose only child is {@code empty}, a new node, with what this held. */
  void pushDown(TreeNode<A> empty) {
    empty.takeOver(this);
    allocate(height + 1, ROOM);
    size = 0;
    insertChild(0, empty);
  }

  /** Takes the contents of {@code other}, which must not use them again. */
  void takeOver(TreeNode<A> other) {
    height = other.height;
    size = other.size;
    keys = other.keys;
    childIds = other.childIds;
    partials = other.partials;
    children = other.children;
  }

  void removeFirst(int count) {
    copy(count, this, 0, size - count);
    truncate(size - count);
  }

  @Override
  void write(ByteSink out) {
    out.writeLong(height);
    out.writeLong(size);
    for (int i = 0; i < size; i++) {
      out.writeLong(i == 0 ? keys[i] : keys[i] - keys[i - 1]);
      PartialAggregate<A> partial = summary(i);
      if (!isLeaf()) {
        out.writeLong(childIds[i]);
        out.writeBoolean(partial != null);
      }
      if (partial != null) {
        aggregator.write(partial, out);
      }
    }
  }

  void read(ByteSource in) {
    int storedHeight = in.readInt();
    size = in.readInt();
    allocate(storedHeight, storedHeight == 0 ? size : ROOM);
    for (int i = 0; i < size; i++) {
      keys[i] = in.readLong() + (i == 0 ? 0 : keys[i - 1]);
      if (!isLeaf()) {
        childIds[i] = in.readLong();
      }
      partials[i] = isLeaf() || in.readBoolean() ? aggregator.read(in) : null;
    }
  }

  private void allocate(int newHeight, int room) {
    height = newHeight;
    keys = new long[room];
    partials = new Object[room];
    if (!isLeaf()) {
      childIds = new long[room];
      children = new Object[room];
    }
  }

  private void open(int slot, long key) {
    if (slot < size) {
      copy(slot, this, slot + 1, size - slot);
    }
    keys[slot] = key;
    size++;
  }

  private void copy(int from, TreeNode<A> target, int to, int count) {
    System.arraycopy(keys, from, target.keys, to, count);
    System.arraycopy(partials, from, target.partials, to, count);
    if (!isLeaf()) {
      System.arraycopy(childIds, from, target.childIds, to, count);
      System.arraycopy(children, from, target.children, to, count);
    }
  }

  private void truncate(int newSize) {
    Arrays.fill(partials, newSize, size, null);
    if (!isLeaf()) {
      Arrays.fill(children, newSize, size, null);
    }
    size = newSize;
  }
}
