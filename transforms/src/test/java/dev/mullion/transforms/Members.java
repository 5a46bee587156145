package dev.mullion.transforms;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderRegistry;
import org.apache.beam.sdk.coders.ListCoder;
import org.apache.beam.sdk.transforms.Combine.CombineFn;

/**
 * Lists its inputs, sorted, so that a result shows exactly which events it counted and how often.
 * It changes its accumulators wherever Beam allows, to catch an engine that shares one.
 */
class Members extends CombineFn<Long, List<Long>, List<Long>> {
  /** This function, with or without telling the engine that it keeps values. */
  static Members either(Random random) {
    return random.nextBoolean() ? new Members() : new Kept();
  }

  @Override
  public List<Long> createAccumulator() {
    return new ArrayList<>();
  }

  @Override
  public List<Long> addInput(List<Long> members, Long value) {
    members.add(value);
    return members;
  }

  @Override
  public List<Long> mergeAccumulators(Iterable<List<Long>> lists) {
    Iterator<List<Long>> each = lists.iterator();
    List<Long> first = each.next();
    each.forEachRemaining(first::addAll);
    return first;
  }

  @Override
  public List<Long> extractOutput(List<Long> members) {
    members.sort(null);
    return members;
  }

  @Override
  public Coder<List<Long>> getAccumulatorCoder(CoderRegistry registry, Coder<Long> input) {
    return ListCoder.of(input);
  }

  @Override
  public Coder<List<Long>> getDefaultOutputCoder(CoderRegistry registry, Coder<Long> input) {
    return ListCoder.of(input);
  }

  static class Kept extends Members implements KeepsValues<List<Long>, List<Long>> {
    @Override
    public List<Long> summarize(List<Long> partial) {
      return List.of();
    }

    @Override
    public Tally<List<Long>, List<Long>> newTally() {
      List<Long> held = new ArrayList<>();
      return new Tally<>() {
        @Override
        public void add(List<Long> partial) {
          held.addAll(partial);
        }

        @Override
        public void remove(List<Long> partial) {
          for (Long value : partial) {
            if (!held.remove(value)) {
              throw new AssertionError("removed " + value + ", which was never added");
            }
          }
        }

        @Override
        public List<Long> extract(List<Long> summary) {
          return held.stream().sorted().toList();
        }
      };
    }
  }
}
