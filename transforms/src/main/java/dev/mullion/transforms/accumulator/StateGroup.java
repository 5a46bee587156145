package dev.mullion.transforms.accumulator;

import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.beam.sdk.annotations.Internal;

/** The states of several aggregates, which are merged and stored as one. Each has its own input. */
@Internal
public class StateGroup implements AggregateState {
  public final AggregateState[] states;

  public StateGroup(AggregateState[] states) {
    this.states = states;
  }

  /** What answers for each member, given a group or what its tally put beside one. */
  public static Object[] membersOf(Object group) {
    return group instanceof StateGroup whole ? whole.states : (Object[]) group;
  }

  /** Gives every member the same input. */
  @Override
  public void add(Object input, Event<?> event) {
    for (AggregateState state : states) {
      state.add(input, event);
    }
  }

  @Override
  public void merge(AggregateState other) {
    AggregateState[] theirs = ((StateGroup) other).states;
    for (int i = 0; i < states.length; i++) {
      states[i].merge(theirs[i]);
    }
  }

  @Override
  public void encode(OutputStream out) throws IOException {
    for (AggregateState state : states) {
      state.encode(out);
    }
  }

  @Override
  public void decode(InputStream in) throws IOException {
    for (AggregateState state : states) {
      state.decode(in);
    }
  }

  /** A tally for each member that grows. */
  static final class Tallies implements Tally {
    private final int[] growing;
    private final Tally[] tallies;

    Tallies(List<StateShape> shapes) {
      growing = IntStream.range(0, shapes.size()).filter(i -> shapes.get(i).grows()).toArray();
      tallies =
          Arrays.stream(growing).mapToObj(i -> shapes.get(i).newTally()).toArray(Tally[]::new);
    }

    @Override
    public void merge(AggregateState piece) {
      for (int i = 0; i < tallies.length; i++) {
        tallies[i].merge(((StateGroup) piece).states[growing[i]]);
      }
    }

    @Override
    public void remove(AggregateState piece) {
      for (int i = 0; i < tallies.length; i++) {
        tallies[i].remove(((StateGroup) piece).states[growing[i]]);
      }
    }

    @Override
    public Object[] beside(AggregateState summary) {
      AggregateState[] states = ((StateGroup) summary).states;
      Object[] members = Arrays.copyOf(states, states.length, Object[].class);
      for (int i = 0; i < tallies.length; i++) {
        members[growing[i]] = tallies[i].beside(states[growing[i]]);
      }
      return members;
    }
  }
}
