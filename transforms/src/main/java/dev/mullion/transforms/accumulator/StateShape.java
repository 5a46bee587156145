package dev.mullion.transforms.accumulator;

import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Which state an aggregate has. It is plain data, with no lambda of its own, because runners save
 * the coders that hold it and read them back in later releases.
 *
 * @param held the kinds of the values that the state holds, and then of their ranks
 * @param parts the members of a group
 * @param user the function of an adapted state
 */
@Internal
public record StateShape(
    Form form, List<ValueKind> held, List<StateShape> parts, Adapted.@Nullable UserFn<?, ?, ?> user)
    implements Serializable {

  /** Savepoints hold these names. */
  public enum Form {
    COUNT,
    DISTINCT_VALUES,
    DISTINCT_SKETCH,
    SUM,
    SPREAD,
    NUMBERS,
    PERCENTILE_SKETCH,
    EXTREMES,
    FIRST,
    LAST,
    COLLECTED,
    BEST,
    RECENT,
    ADAPTED,
    GROUP;

    public StateShape of(ValueKind... held) {
      return new StateShape(this, List.of(held), List.of(), null);
    }
  }

  public static StateShape groupOf(List<StateShape> parts) {
    return new StateShape(Form.GROUP, List.of(), List.copyOf(parts), null);
  }

  public static StateShape adapting(Adapted.UserFn<?, ?, ?> user) {
    return new StateShape(Form.ADAPTED, List.of(), List.of(), user);
  }

  public AggregateState newState() {
    return switch (form) {
      case COUNT -> new InputCount();
      case DISTINCT_VALUES -> new DistinctValues();
      case DISTINCT_SKETCH -> new DistinctSketch();
      case SUM -> new Sum();
      case SPREAD -> new Spread();
      case NUMBERS -> new Numbers();
      case PERCENTILE_SKETCH -> new PercentileSketch();
      case EXTREMES -> new Extremes(held.get(0));
      case FIRST -> new End(held.get(0), -1);
      case LAST -> new End(held.get(0), 1);
      case COLLECTED -> new Collected(held.get(0));
      case BEST -> new Best(held.get(0), held.get(1));
      case RECENT -> new Recent(held.get(0));
      case ADAPTED -> Objects.requireNonNull(user).newState();
      case GROUP -> new StateGroup(newParts());
    };
  }

  /** An empty state for each member of a group. */
  public AggregateState[] newParts() {
    AggregateState[] states = new AggregateState[parts.size()];
    for (int i = 0; i < states.length; i++) {
      states[i] = parts.get(i).newState();
    }
    return states;
  }

  /** Whether the state grows with its input, and so has a tally. */
  public boolean grows() {
    boolean grows = form == Form.DISTINCT_VALUES || form == Form.NUMBERS || form == Form.COLLECTED;
    for (int i = 0; i < parts.size() && !grows; i++) {
      grows = parts.get(i).grows();
    }
    return grows;
  }

  /** For a shape that {@link #grows}. */
  public AggregateState.Tally newTally() {
    return form == Form.GROUP
        ? new StateGroup.Tallies(parts)
        : ((AggregateState.Growing) newState()).newTally();
  }

  /** The state without the values that it keeps. It shares the rest, so it is only to be read. */
  public AggregateState summaryOf(AggregateState state) {
    if (state instanceof StateGroup group) {
      return new StateGroup(summariesOf(group.states));
    }
    return grows() ? newState() : state;
  }

  /** The same for each member of a group. */
  public AggregateState[] summariesOf(AggregateState[] states) {
    AggregateState[] summaries = new AggregateState[states.length];
    for (int i = 0; i < summaries.length; i++) {
      summaries[i] = parts.get(i).summaryOf(states[i]);
    }
    return summaries;
  }
}
