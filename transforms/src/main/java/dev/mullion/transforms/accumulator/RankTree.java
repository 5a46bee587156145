package dev.mullion.transforms.accumulator;

import java.math.BigDecimal;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * A multiset of numbers that adds, removes and picks by rank in O(log n) expected steps, n being
 * the distinct numbers. It is a treap whose nodes know how many numbers lie under them.
 */
final class RankTree implements AggregateState.Tally, Ranked {
  /** Shapes the tree and never an answer. Unseeded, so that no input can unbalance it. */
  private final SplittableRandom priorities = new SplittableRandom();

  private @Nullable Node root;

  private static final class Node {
    final BigDecimal number;
    final int priority;
    long copies = 1;
    long size = 1;
    @Nullable Node less;
    @Nullable Node greater;

    Node(BigDecimal number, int priority) {
      this.number = number;
      this.priority = priority;
    }

    Node resized() {
      size = sizeOf(less) + copies + sizeOf(greater);
      return this;
    }
  }

  @Override
  public long size() {
    return sizeOf(root);
  }

  @Override
  public BigDecimal at(long index) {
    long left = index;
    Node node = root;
    while (node != null) {
      long before = sizeOf(node.less);
      if (left < before) {
        node = node.less;
      } else if (left < before + node.copies) {
        return node.number;
      } else {
        left -= before + node.copies;
        node = node.greater;
      }
    }
    throw new IndexOutOfBoundsException(index + " of " + size());
  }

  @Override
  public void merge(AggregateState piece) {
    ((Numbers) piece).forEach(number -> root = insert(root, number));
  }

  @Override
  public void remove(AggregateState piece) {
    ((Numbers) piece).forEach(number -> root = delete(root, number));
  }

  private Node insert(@Nullable Node node, BigDecimal number) {
    if (node == null) {
      return new Node(number, priorities.nextInt());
    }
    node.size++;
    int order = number.compareTo(node.number);
    if (order == 0) {
      node.copies++;
    } else if (order < 0) {
      Node child = insert(node.less, number);
      node.less = child;
      if (child.priority > node.priority) {
        node.less = child.greater;
        child.greater = node.resized();
        return child.resized();
      }
    } else {
      Node child = insert(node.greater, number);
      node.greater = child;
      if (child.priority > node.priority) {
        node.greater = child.less;
        child.less = node.resized();
        return child.resized();
      }
    }
    return node;
  }

  private static @Nullable Node delete(@Nullable Node node, BigDecimal number) {
    if (node == null) {
      throw new IllegalStateException(number + " is to be removed, but was never added");
    }
    node.size--;
    int order = number.compareTo(node.number);
    if (order < 0) {
      node.less = delete(node.less, number);
    } else if (order > 0) {
      node.greater = delete(node.greater, number);
    } else if (--node.copies == 0) {
      return join(node.less, node.greater);
    }
    return node;
  }

  /** Joins two trees, all of the first being less than all of the second. */
  private static @Nullable Node join(@Nullable Node low, @Nullable Node high) {
    if (low == null || high == null) {
      return low == null ? high : low;
    } else if (low.priority > high.priority) {
      low.greater = join(low.greater, high);
      return low.resized();
    }
    high.less = join(low, high.less);
    return high.resized();
  }

  private static long sizeOf(@Nullable Node node) {
    return node == null ? 0 : node.size;
  }
}
