package dev.mullion.transforms;

import dev.mullion.transforms.Match.Taken;
import dev.mullion.transforms.engine.KeyContext;
import dev.mullion.transforms.engine.KeyMachine;
import dev.mullion.transforms.engine.Operation;
import dev.mullion.transforms.engine.Times;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.pattern.Automaton;
import dev.mullion.transforms.pattern.Definition;
import dev.mullion.transforms.store.Aggregator;
import java.io.Serializable;
import java.util.List;
import org.apache.beam.sdk.coders.Coder;
import org.jspecify.annotations.Nullable;

/**
 * Finds a pattern among each key's consecutive events, and aggregates each match.
 *
 * @param definitions one for each of the automaton's names
 * @param within the most that a match's last event may be after its first, or null for any time
 */
record Matching<K, V, A, O, R>(
    Automaton automaton,
    List<Definition<V>> definitions,
    @Nullable Long within,
    Aggregator<Taken<V>, A, O> aggregator,
    Reporter<V, O, R> reporter,
    Coder<Event<V>> eventCoder)
    implements Operation<K, V, R> {

  /** Makes the results. */
  public interface Reporter<V, O, R> extends Serializable {
    R ofMatch(WindowResult<O> match);

    /** The result for an event whose definition threw, and which is left out of all matches. */
    default R ofFailure(V value, RuntimeException failure) {
      throw failure;
    }
  }

  @Override
  public KeyMachine<V> newMachine(KeyContext<K, R> context) {
    return new MatchMachine<>(this, context);
  }

  @Override
  public String describe() {
    List<String> names = automaton.names();
    List<String> remembering =
        names.stream().filter(name -> definitions.get(names.indexOf(name)).remembers()).toList();
    return "match "
        + automaton
        + (within == null ? "" : ", within " + Times.format(within))
        + (remembering.isEmpty() ? "" : ", with a past for " + remembering);
  }

  @Override
  public long outputDelay() {
    return within == null ? UNTIL_END : within;
  }
}
