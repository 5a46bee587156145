package dev.mullion.transforms.pattern;

import static java.util.Objects.requireNonNull;

import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.ValueHolderCoder;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import dev.mullion.transforms.store.PagedSet;
import dev.mullion.transforms.store.Pages;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.BitSet;
import java.util.Comparator;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.coders.BitSetCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.util.VarInt;
import org.jspecify.annotations.Nullable;

/**
 * A key's events that no match has yet taken or passed, each with what is known of the states that
 * could take it: from which the events so far lead to the pattern's end, and from which they still
 * may.
 *
 * <p>That knowledge does not depend on where a match starts. So when a start runs out of time, or a
 * match ends, the next start needs no second pass over the events. A state is settled once for each
 * event, which bounds the work of adding one by the automaton's edges, on average.
 */
@Internal
public final class Candidates<V> {
  /**
   * An event that waits.
   *
   * @param winning the states that can take it on the way to a whole match
   * @param undecided those of which later events will tell
   */
  public record Candidate<V>(long number, Event<V> event, BitSet winning, BitSet undecided) {}

  private final Automaton automaton;
  private final PagedSet<Candidate<V>> waiting;
  private long nextNumber;

  public Candidates(Automaton automaton, Pages pages, Coder<Event<V>> eventCoder) {
    this.automaton = automaton;
    waiting =
        new PagedSet<>(
            pages, new CandidateCoder<>(eventCoder), Comparator.comparingLong(Candidate::number));
  }

  public @Nullable Candidate<V> oldest() {
    return waiting.isEmpty() ? null : waiting.first();
  }

  public void removeOldest() {
    waiting.remove(waiting.first());
  }

  /**
   * Adds the key's next event.
   *
   * @param names the numbers of the names that can take it
   * @param matchState the state of the match under way, which has taken all that does not wait
   */
  public void add(Event<V> event, BitSet names, int matchState) {
    BitSet takers = reachable(matchState);
    for (int state = takers.nextSetBit(0); state >= 0; state = takers.nextSetBit(state + 1)) {
      takers.set(state, names.get(automaton.nameOf(state)));
    }
    if (takers.isEmpty() && waiting.isEmpty() && matchState == Automaton.START) {
      return;
    }
    BitSet winning = (BitSet) takers.clone();
    winning.and(automaton.accepting());
    takers.andNot(winning);
    Candidate<V> added = new Candidate<>(nextNumber++, event, winning, takers);
    waiting.put(added);
    settleBefore(added);
  }

  private BitSet reachable(int matchState) {
    BitSet states = (BitSet) automaton.successorSet(Automaton.START).clone();
    if (waiting.isEmpty()) {
      states.or(automaton.successorSet(matchState));
    } else {
      Candidate<V> newest = requireNonNull(numbered(nextNumber - 1));
      addSuccessors(newest.winning(), states);
      addSuccessors(newest.undecided(), states);
    }
    return states;
  }

  private void addSuccessors(BitSet states, BitSet target) {
    for (int state = states.nextSetBit(0); state >= 0; state = states.nextSetBit(state + 1)) {
      target.or(automaton.successorSet(state));
    }
  }

  /** Carries what a new event settles back through the earlier ones, until nothing changes. */
  private void settleBefore(Candidate<V> added) {
    Candidate<V> later = added;
    Candidate<V> earlier = numbered(added.number() - 1);
    BitSet affected = earlier == null ? new BitSet() : (BitSet) earlier.undecided().clone();
    while (earlier != null) {
      affected.and(earlier.undecided());
      if (affected.isEmpty()) {
        return;
      }
      affected = settle(earlier, affected, later);
      later = earlier;
      earlier = numbered(later.number() - 1);
    }
  }

  /** Looks again at some undecided states, and returns the predecessors of those now settled. */
  private BitSet settle(Candidate<V> candidate, BitSet states, Candidate<V> next) {
    BitSet predecessors = new BitSet();
    for (int state = states.nextSetBit(0); state >= 0; state = states.nextSetBit(state + 1)) {
      BitSet successors = automaton.successorSet(state);
      boolean wins = successors.intersects(next.winning());
      if (wins || !successors.intersects(next.undecided())) {
        candidate.undecided().clear(state);
        candidate.winning().set(state, wins);
        predecessors.or(automaton.predecessorSet(state));
      }
    }
    if (!predecessors.isEmpty()) {
      waiting.put(candidate);
    }
    return predecessors;
  }

  private @Nullable Candidate<V> numbered(long number) {
    return waiting.find(candidate -> Long.compare(candidate.number(), number));
  }

  public void write(ByteSink out) {
    waiting.write(out);
    out.writeLong(nextNumber);
  }

  public void read(ByteSource in) {
    waiting.read(in);
    nextNumber = in.readLong();
  }

  private static final class CandidateCoder<V> extends ValueHolderCoder<Candidate<V>, Event<V>> {
    private static final long serialVersionUID = 1;

    CandidateCoder(Coder<Event<V>> eventCoder) {
      super(eventCoder);
    }

    @Override
    public void encode(Candidate<V> candidate, OutputStream out) throws IOException {
      VarInt.encode(candidate.number(), out);
      valueCoder().encode(candidate.event(), out);
      BitSetCoder.of().encode(candidate.winning(), out);
      BitSetCoder.of().encode(candidate.undecided(), out);
    }

    @Override
    public Candidate<V> decode(InputStream in) throws IOException {
      return new Candidate<>(
          VarInt.decodeLong(in),
          valueCoder().decode(in),
          BitSetCoder.of().decode(in),
          BitSetCoder.of().decode(in));
    }
  }
}
