package dev.mullion.aggregate;

import dev.mullion.aggregate.Generation.StoredCall;
import dev.mullion.transforms.accumulator.StateShape;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Leads from what each earlier {@link Generation} stored to the aggregates of the newest. An
 * aggregate reaches back only through generations that all had it: one that was removed and added
 * again has missed events, so what it stored before is of no use.
 */
final class Generations implements Serializable {
  private static final long serialVersionUID = 1;

  /** In place of a place that an earlier generation does not have. */
  static final int ABSENT = -1;

  /**
   * Where an earlier generation has what the newest needs.
   *
   * @param shape that of its accumulators
   * @param slotOf for each of the newest's slots, the earlier one's
   * @param inputOf for each of the newest's slots, the earlier input that feeds it
   * @param outputOf for each of the newest's results, the earlier one's place
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Earlier(StateShape shape, int[] slotOf, int[] inputOf, int[] outputOf)
      implements Serializable {}

  private final List<Generation> generations;
  private final int[] bornIn;
  private final List<Earlier> earlier = new ArrayList<>();

  /** Takes them oldest first. */
  Generations(List<Generation> generations) {
    this.generations = List.copyOf(generations);
    List<StoredCall> calls = generations.get(newest()).calls();
    List<List<String>> texts = generations.stream().map(Generation::texts).toList();
    bornIn = new int[calls.size()];
    for (int output = 0; output < bornIn.length; output++) {
      int born = newest();
      while (born > 0 && texts.get(born - 1).contains(calls.get(output).text())) {
        born--;
      }
      bornIn[output] = born;
    }
    for (int number = 0; number < newest(); number++) {
      earlier.add(locate(calls, number, texts.get(number)));
    }
  }

  private Earlier locate(List<StoredCall> calls, int number, List<String> texts) {
    List<StoredCall> stored = generations.get(number).calls();
    int slots = shapeOf(calls).parts().size();
    var found = new Earlier(shapeOf(stored), absent(slots), absent(slots), absent(calls.size()));
    for (int output = 0; output < bornIn.length; output++) {
      if (bornIn[output] <= number) {
        StoredCall call = calls.get(output);
        int place = texts.indexOf(call.text());
        found.outputOf[output] = place;
        found.slotOf[call.slot()] = stored.get(place).slot();
        found.inputOf[call.slot()] = stored.get(place).input();
      }
    }
    return found;
  }

  private static StateShape shapeOf(List<StoredCall> calls) {
    Map<Integer, StateShape> bySlot = new TreeMap<>();
    calls.forEach(
        call -> bySlot.put(call.slot(), AggregateFunction.valueOf(call.function()).shape));
    return StateShape.groupOf(List.copyOf(bySlot.values()));
  }

  private static int[] absent(int length) {
    int[] places = new int[length];
    Arrays.fill(places, ABSENT);
    return places;
  }

  /** The number of the generation that runs, which is 0 until the aggregates first change. */
  int newest() {
    return generations.size() - 1;
  }

  /** The shape of the newest's accumulators. */
  StateShape shape() {
    return shapeOf(generations.get(newest()).calls());
  }

  Earlier earlier(int generation) {
    if (generation >= newest()) {
      throw new IllegalStateException(
          "the restored state was stored after %d changes of the step's aggregates, but the job was planned from a checkpoint with %d; run it again from the checkpoint that Flink restored"
              .formatted(generation, newest()));
    }
    return earlier.get(generation);
  }

  /** The first generation whose events the numbered result has seen. */
  int bornIn(int output) {
    return bornIn[output];
  }

  /**
   * Any generation's results in the newest's order, for a window or range that begins at {@code
   * start}. An earlier generation's come from a pane that is now retracted.
   */
  Aggregated asNewest(Aggregated stored, long start) {
    int[] outputOf = stored.generation == newest() ? null : earlier(stored.generation).outputOf;
    @Nullable Object[] values = new Object[bornIn.length];
    BitSet unknown = new BitSet(values.length);
    for (int output = 0; output < values.length; output++) {
      int place = outputOf == null ? output : outputOf[output];
      boolean tooEarly = bornIn[output] > 0 && start < generations.get(bornIn[output]).since();
      if (tooEarly || place == ABSENT || stored.unknown.get(place)) {
        unknown.set(output);
      } else {
        values[output] = stored.values()[place];
      }
    }
    return new Aggregated(stored.keyKinds, newest(), values, unknown);
  }

  List<String> firstTexts() {
    return generations.get(0).texts();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Generations that && generations.equals(that.generations);
  }

  @Override
  public int hashCode() {
    return generations.hashCode();
  }
}
