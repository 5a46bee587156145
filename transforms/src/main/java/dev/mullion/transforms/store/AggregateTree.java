package dev.mullion.transforms.store;

import org.jspecify.annotations.Nullable;

/**
 * A B+ tree of {@link PartialAggregate}s by a long key, whose branches hold the summaries of their
 * children. An insertion anywhere touches O(log n) pages, and so does the summary of any range, in
 * O(log n) merges. Removal is only from the low end, so nothing is ever rebalanced. A tree of few
 * partial aggregates is one leaf in its key's own cell.
 */
final class AggregateTree<A> {
  /** In place of a key that does not exist. */
  static final long NONE = Long.MIN_VALUE;

  /** Sees partial aggregates in key order, for as long as it returns true. */
  interface Visitor<A> {
    boolean visit(long key, PartialAggregate<A> partial);
  }

  private final Aggregator<?, A, ?> aggregator;
  private final Pages pages;
  private TreeNode<A> root;

  AggregateTree(Aggregator<?, A, ?> aggregator, Pages pages) {
    this.aggregator = aggregator;
    this.pages = pages;
    this.root = new TreeNode<>(TreeNode.ROOT, aggregator);
  }

  Pages pages() {
    return pages;
  }

  /** Whether a range can cross so many leaves that its summary is dear. */
  boolean isDeep() {
    return root.height >= 2;
  }

  /** Whether so few partial aggregates are held that merging them all beats any bookkeeping. */
  boolean isTiny() {
    return root.isLeaf() && root.size <= 3;
  }

  /**
   * Returns the partial aggregate at {@code key} for the caller to change, unless there is none or
   * a summary already counts it.
   */
  @Nullable PartialAggregate<A> edit(long key) {
    TreeNode<A> node = root;
    int slot = node.floor(key);
    while (slot >= 0 && !node.isLeaf() && node.summary(slot) == null) {
      node = node.child(slot, pages);
      slot = node.floor(key);
    }
    if (slot < 0 || !node.isLeaf() || node.keys[slot] != key) {
      return null;
    }
    markChanged(node);
    return node.partial(slot);
  }

  /** Merges {@code partial} into the one at {@code key}, or puts it there. */
  void add(long key, PartialAggregate<A> partial) {
    TreeNode<A> node = root;
    int slot = node.floor(key);
    while (!node.isLeaf()) {
      if (slot < 0) {
        node.keys[++slot] = key;
        markChanged(node);
      }
      PartialAggregate<A> summary = node.summary(slot);
      if (summary != null) {
        aggregator.mergeSummary(summary, partial);
        markChanged(node);
      }
      node = node.child(slot, pages);
      slot = node.floor(key);
    }
    markChanged(node);
    if (slot >= 0 && node.keys[slot] == key) {
      aggregator.merge(node.partial(slot), partial);
    } else {
      node.insertPartial(slot + 1, key, partial);
    }
    if (node.size > TreeNode.CAPACITY) {
      splitTowards(key);
    }
  }

  /**
   * Splits the overfull leaf that holds {@code key}, and each branch that this overfills. It is a
   * loop because the JIT inlines recursion, and its escape analysis then takes many seconds over
   * the array copies, during which nothing else is compiled.
   */
  private void splitTowards(long key) {
    TreeNode<A> parent;
    int height = 0;
    do {
      if (root.height == height) {
        root.pushDown(newNode());
      }
      parent = root;
      while (parent.height > height + 1) {
        parent = parent.child(parent.floor(key), pages);
      }
      int slot = parent.floor(key);
      TreeNode<A> overfull = parent.child(slot, pages);
      TreeNode<A> sibling = newNode();
      // Keys mostly rise, and a node left behind by them is best left full.
      boolean atEnd = overfull.keys[TreeNode.CAPACITY] <= key;
      overfull.moveTail(atEnd ? TreeNode.CAPACITY : overfull.size / 2, sibling);
      parent.setSummary(slot, null);
      parent.insertChild(slot + 1, sibling);
      markChanged(parent);
      height++;
    } while (parent.size > TreeNode.CAPACITY);
  }

  /** The highest key that is at most {@code key}, or {@link #NONE}. */
  long floorKey(long key) {
    TreeNode<A> node = root;
    int slot = node.floor(key);
    while (slot >= 0 && !node.isLeaf()) {
      node = node.child(slot, pages);
      slot = node.floor(key);
    }
    return slot < 0 ? NONE : node.keys[slot];
  }

  /** The lowest key that is at least {@code key}, or {@link #NONE}. */
  long ceilingKey(long key) {
    long found = NONE;
    for (TreeNode<A> node = root; ; ) {
      int slot = node.floor(key);
      if (slot >= 0 && node.keys[slot] == key) {
        return key;
      }
      if (slot + 1 < node.size) {
        found = node.keys[slot + 1];
      }
      if (slot < 0 || node.isLeaf()) {
        return found;
      }
      node = node.child(slot, pages);
    }
  }

  /** Visits the partial aggregates in {@code [from, to)}. */
  void visit(long from, long to, Visitor<A> visitor) {
    visit(root, from, to, visitor);
  }

  private boolean visit(TreeNode<A> node, long from, long to, Visitor<A> visitor) {
    for (int i = node.firstFrom(from); i < node.size && node.keys[i] < to; i++) {
      boolean more =
          node.isLeaf()
              ? visitor.visit(node.keys[i], node.partial(i))
              : visit(node.child(i, pages), from, to, visitor);
      if (!more) {
        return false;
      }
    }
    return true;
  }

  /** Merges the summary of {@code [from, to)} into {@code target}. */
  void summarize(long from, long to, PartialAggregate<A> target) {
    // Most ranges are a step at the newest end, which a loop reaches sooner than recursion does.
    TreeNode<A> node = root;
    while (!node.isLeaf() && from > node.keys[node.size - 1]) {
      node = node.child(node.size - 1, pages);
    }
    summarize(node, Long.MAX_VALUE, from, to, target);
  }

  private void summarize(
      TreeNode<A> node, long nodeEnd, long from, long to, PartialAggregate<A> target) {
    for (int i = node.firstFrom(from); i < node.size && node.keys[i] < to; i++) {
      if (node.isLeaf()) {
        aggregator.mergeSummary(target, node.partial(i));
        continue;
      }
      long childEnd = i + 1 < node.size ? node.keys[i + 1] : nodeEnd;
      if (from <= node.keys[i] && childEnd <= to) {
        aggregator.merge(target, summaryOf(node, i, childEnd));
      } else {
        summarize(node.child(i, pages), childEnd, from, to, target);
      }
    }
  }

  private PartialAggregate<A> summaryOf(TreeNode<A> node, int slot, long childEnd) {
    PartialAggregate<A> summary = node.summary(slot);
    if (summary == null) {
      summary = aggregator.empty();
      summarize(node.child(slot, pages), childEnd, Long.MIN_VALUE, Long.MAX_VALUE, summary);
      node.setSummary(slot, summary);
      markChanged(node);
    }
    return summary;
  }

  /**
   * Takes out of memory the leaves from the one that holds {@code from} up to, but without, the one
   * that holds {@code to}. The middle of a long range is read only through summaries, and the
   * collector would copy its partial aggregates over and over.
   */
  void releaseLeaves(long from, long to) {
    // A tally keeps the values in memory anyway.
    if (!root.isLeaf() && aggregator.keepsValues() == null) {
      releaseLeaves(root, Long.MAX_VALUE, from, to);
    }
  }

  private void releaseLeaves(TreeNode<A> node, long nodeEnd, long from, long to) {
    for (int i = node.firstFrom(from); i < node.size && node.keys[i] < to; i++) {
      TreeNode<A> child = node.loadedChild(i);
      long childEnd = i + 1 < node.size ? node.keys[i + 1] : nodeEnd;
      if (child != null && !child.isLeaf()) {
        releaseLeaves(child, childEnd, from, to);
      } else if (child != null && childEnd <= to) {
        pages.release(child);
      }
    }
  }

  /**
   * Frees partial aggregates below {@code key}. Up to a leaf of them may stay, so that a range that
   * creeps forward does not rewrite its first page at every step.
   */
  void freeBelow(long key) {
    freeBelow(root, key);
    while (!root.isLeaf() && root.size == 1) {
      TreeNode<A> only = root.child(0, pages);
      root.takeOver(only);
      pages.delete(only.id, only);
    }
    if (root.isLeaf() && root.size > 0 && root.keys[0] < key) {
      root.removeFirst(root.firstFrom(key));
    }
  }

  /** Returns whether anything was freed. */
  private boolean freeBelow(TreeNode<A> node, long key) {
    if (node.isLeaf() || key <= node.keys[0]) {
      return false;
    }
    int whole = node.floor(key);
    if (whole > 0) {
      deleteChildren(node, whole);
      node.removeFirst(whole);
      markChanged(node);
    }
    if (node.height > 1 && freeBelow(node.child(0, pages), key)) {
      node.keys[0] = node.child(0, pages).keys[0];
      node.setSummary(0, null);
      markChanged(node);
      return true;
    }
    return whole > 0;
  }

  void clear() {
    if (root.isLeaf()) {
      root.removeFirst(root.size);
    } else {
      deleteChildren(root, root.size);
      root = new TreeNode<>(TreeNode.ROOT, aggregator);
    }
  }

  private void deleteChildren(TreeNode<A> node, int count) {
    for (int i = 0; i < count; i++) {
      if (node.height > 1) {
        TreeNode<A> child = node.child(i, pages);
        deleteChildren(child, child.size);
      }
      pages.delete(node.childIds[i], node.loadedChild(i));
    }
  }

  void write(ByteSink out) {
    root.write(out);
  }

  void read(ByteSource in) {
    root.read(in);
  }

  private TreeNode<A> newNode() {
    TreeNode<A> node = new TreeNode<>(pages.newId(), aggregator);
    pages.markChanged(node);
    return node;
  }

  private void markChanged(TreeNode<A> node) {
    if (node.id != TreeNode.ROOT) {
      pages.markChanged(node);
    }
  }
}
