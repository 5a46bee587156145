package dev.mullion.transforms.store;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a range that moves along a {@link AggregateTree}, in O(1) merges a step instead of the
 * tree's O(log n). It is a cache: it is never stored, and is rebuilt when it cannot be trusted.
 *
 * <p>It is the two-stack queue with a short front. For each of the range's oldest partial
 * aggregates it holds the merge of that partial aggregate and those after it in the front, and
 * everything newer is one running merge. An answer joins the two, and the tree refills them each
 * time the front runs out.
 */
final class Slider<A, O> {
  // The front grows each time it is used up, so a range that jumps about wastes few merges, and
  // one that creeps on seldom asks the tree for the rest.
  private static final int SHORTEST_FRONT = 8;
  private static final int LONGEST_FRONT = 256;

  /** A shallow tree refills cheaply, and a longer front would only outlive young collections. */
  private static final int LONGEST_SHALLOW_FRONT = TreeNode.CAPACITY;

  /** The heap that a partial aggregate takes in the front, besides its accumulator's contents. */
  private static final int PARTIAL_WEIGHT = 64;

  private final Aggregator<?, A, O> aggregator;
  private final AggregateTree<A> tree;
  private long from;
  private long to;

  private long[] frontKeys = new long[SHORTEST_FRONT];
  private final List<PartialAggregate<A>> front = new ArrayList<>();
  private int frontIndex;
  private long frontEnd;
  private @Nullable PartialAggregate<A> back;

  /** Where the range ended at the last refill. */
  private long refilledTo;

  private ValueKeeper.@Nullable RangeTally<A, O> tally;

  private long frontWeight;
  private long weight;

  Slider(Aggregator<?, A, O> aggregator, AggregateTree<A> tree) {
    this.aggregator = aggregator;
    this.tree = tree;
  }

  boolean covers(long key) {
    return from <= key && key < to;
  }

  /** Takes note of a partial aggregate that was merged into the tree at a key that this covers. */
  void added(long key, PartialAggregate<A> partial) {
    if (key < frontEnd) {
      back = null;
    } else if (back != null) {
      aggregator.mergeSummary(back, partial);
    }
    if (tally != null) {
      tally.add().accept(partial.accumulator);
    }
  }

  /** Lets go of the partial aggregates below {@code key} while the tree still has them. */
  void dropBelow(long key) {
    if (key >= to) {
      back = null;
      tally = null;
      from = to = key;
    } else if (key > from) {
      moveTally(key, to);
      from = key;
    }
  }

  RangeAggregate<O> read(long newFrom, long newTo) {
    PartialAggregate<A> newer = moveStacks(newFrom, newTo);
    ValueKeeper<A, O> keepsValues = aggregator.keepsValues();
    if (keepsValues != null) {
      if (tally == null || newFrom >= to || newTo <= from) {
        tally = keepsValues.newTally();
        from = to = newFrom;
      }
      moveTally(newFrom, newTo);
      weigh();
    }
    from = newFrom;
    to = newTo;
    PartialAggregate<A> summary = aggregator.empty();
    if (frontIndex < front.size()) {
      aggregator.merge(summary, front.get(frontIndex));
    }
    aggregator.merge(summary, newer);
    O value =
        tally == null ? aggregator.extract(summary) : tally.extract().apply(summary.accumulator);
    return new RangeAggregate<>(value, summary.count, summary.mark);
  }

  /** Gives back the heap that it was counted for. */
  void discard() {
    tree.pages().addDerivedWeight(-weight);
  }

  /** A tally holds the values of the pages that it has read, without their nodes. */
  private void weigh() {
    long now = frontWeight + (tally == null ? 0 : tree.pages().pageWeight() / 2);
    tree.pages().addDerivedWeight(now - weight);
    weight = now;
  }

  /** Only when the front's room grows, since it encodes an accumulator to learn its size. */
  private void weighFront() {
    ByteSink sample = new ByteSink();
    aggregator.write(front.get(0), sample);
    frontWeight = frontKeys.length * (PARTIAL_WEIGHT + 2L * sample.size());
    weigh();
  }

  /** Brings the front and the back to the new range, and returns the back. */
  private PartialAggregate<A> moveStacks(long newFrom, long newTo) {
    if (back == null || newFrom < from || newTo < to) {
      back = refill(newFrom, newTo, SHORTEST_FRONT);
    } else if (newFrom > frontEnd) {
      long oldFrontEnd = frontEnd;
      long oldTo = refilledTo;
      int longest = tree.isDeep() ? LONGEST_FRONT : LONGEST_SHALLOW_FRONT;
      back = refill(newFrom, newTo, Math.min(2 * front.size() + SHORTEST_FRONT, longest));
      tree.releaseLeaves(oldFrontEnd, frontEnd);
      tree.releaseLeaves(oldTo, newTo);
    } else if (newTo > to) {
      tree.summarize(to, newTo, back);
    }
    while (frontIndex < front.size() && frontKeys[frontIndex] < newFrom) {
      frontIndex++;
    }
    return back;
  }

  /** Rebuilds the front, and returns the merge of the rest of the range. */
  private PartialAggregate<A> refill(long newFrom, long newTo, int length) {
    if (frontKeys.length < length) {
      frontKeys = new long[length];
      frontWeight = 0;
    }
    front.clear();
    frontIndex = 0;
    frontEnd = refilledTo = newTo;
    tree.visit(
        newFrom,
        newTo,
        (key, partial) -> {
          if (front.size() == length) {
            frontEnd = key;
            return false;
          }
          frontKeys[front.size()] = key;
          return front.add(partial);
        });
    for (int i = front.size() - 1; i >= 0; i--) {
      PartialAggregate<A> suffix = aggregator.empty();
      aggregator.mergeSummary(suffix, front.get(i));
      if (i + 1 < front.size()) {
        aggregator.merge(suffix, front.get(i + 1));
      }
      front.set(i, suffix);
    }
    if (frontWeight == 0 && !front.isEmpty()) {
      weighFront();
    }
    PartialAggregate<A> rest = aggregator.empty();
    tree.summarize(frontEnd, newTo, rest);
    return rest;
  }

  private void moveTally(long newFrom, long newTo) {
    ValueKeeper.RangeTally<A, O> moved = tally;
    if (moved == null) {
      return;
    }
    AggregateTree.Visitor<A> add =
        (key, partial) -> {
          moved.add().accept(partial.accumulator);
          return true;
        };
    AggregateTree.Visitor<A> remove =
        (key, partial) -> {
          moved.remove().accept(partial.accumulator);
          return true;
        };
    tree.visit(newFrom, from, add);
    tree.visit(to, newTo, add);
    tree.visit(from, newFrom, remove);
    tree.visit(newTo, to, remove);
  }
}
