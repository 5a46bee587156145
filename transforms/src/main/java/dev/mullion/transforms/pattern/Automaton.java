package dev.mullion.transforms.pattern;

import dev.mullion.transforms.pattern.Term.Choice;
import dev.mullion.transforms.pattern.Term.Name;
import dev.mullion.transforms.pattern.Term.Repeat;
import dev.mullion.transforms.pattern.Term.Sequence;
import java.io.Serializable;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.beam.sdk.annotations.Internal;

/**
 * A pattern as a nondeterministic automaton with no empty moves. A state is one name of the pattern
 * with its repeats written out, and means that this name took the last event. Each state lists
 * those that may take the next, in the order in which a backtracking matcher would try them.
 *
 * <p>Stored state holds the states' numbers, so their order is fixed. Callers must not change the
 * sets and arrays that they get.
 */
@Internal
public final class Automaton implements Serializable {
  private static final long serialVersionUID = 1;

  /** The state before a match's first event. */
  public static final int START = 0;

  /** Among successors, the end of the pattern. It always succeeds, so none after it counts. */
  public static final int ACCEPT = -1;

  private final String text;
  private final List<String> names;
  private final int[] nameOf;
  private final int[][] successors;
  private final BitSet[] successorSets;
  private final BitSet[] predecessorSets;
  private final BitSet accepting = new BitSet();
  private int states = 1;

  /** Compiles a pattern, or throws {@link IllegalArgumentException} with its mistake. */
  public static Automaton of(String pattern) {
    return new Automaton(PatternParser.parse(pattern));
  }

  private Automaton(Term pattern) {
    text = pattern.toString();
    int size = (int) pattern.size() + 1;
    nameOf = new int[size];
    successors = new int[size][];
    successorSets = emptySets(size);
    predecessorSets = emptySets(size);
    names = namesIn(pattern).distinct().toList();
    successors[START] = compile(pattern, new int[] {ACCEPT});
    for (int state = 0; state < size; state++) {
      link(state);
    }
    if (successorSets[START].isEmpty()) {
      throw new IllegalArgumentException(
          "the pattern %s prefers to match no events, so it would never give a result; make some part of it required"
              .formatted(text));
    }
  }

  private static BitSet[] emptySets(int count) {
    return IntStream.range(0, count).mapToObj(i -> new BitSet()).toArray(BitSet[]::new);
  }

  private static Stream<String> namesIn(Term term) {
    if (term instanceof Sequence sequence) {
      return sequence.parts().stream().flatMap(Automaton::namesIn);
    }
    if (term instanceof Choice choice) {
      return choice.options().stream().flatMap(Automaton::namesIn);
    }
    return term instanceof Repeat repeat ? namesIn(repeat.body()) : Stream.of(((Name) term).name());
  }

  /**
   * Makes the states of {@code term}, which {@code after} follows, and returns those that may take
   * its first event. Among those, {@link #ACCEPT} stands for passing it with no event.
   */
  private int[] compile(Term term, int[] after) {
    if (term instanceof Sequence sequence) {
      return compileInTurn(sequence.parts(), new int[] {ACCEPT}, after);
    }
    if (term instanceof Choice choice) {
      int[] first = {};
      for (Term option : choice.options()) {
        first = or(first, compile(option, after));
      }
      return first;
    }
    if (term instanceof Repeat repeat) {
      return compileRepeat(repeat, after);
    }
    int state = states++;
    nameOf[state] = names.indexOf(((Name) term).name());
    successors[state] = after;
    return new int[] {state};
  }

  private int[] compileInTurn(List<Term> parts, int[] firstOfRest, int[] after) {
    int[] first = firstOfRest;
    for (int i = parts.size() - 1; i >= 0; i--) {
      first = then(compile(parts.get(i), then(first, after)), first);
    }
    return first;
  }

  /** As in SQL and Perl, an optional round that takes no event is the repeat's last. */
  private int[] compileRepeat(Repeat repeat, int[] after) {
    int[] first = {ACCEPT};
    if (repeat.max() == Repeat.ENDLESS) {
      first = compileLoop(repeat, after);
    } else {
      for (int copy = repeat.min(); copy < repeat.max(); copy++) {
        first = optional(compile(repeat.body(), then(first, after)), repeat.greedy());
      }
    }
    return compileInTurn(Collections.nCopies(repeat.min(), repeat.body()), first, after);
  }

  /** The body follows itself, so what comes after it is filled in once its states exist. */
  private int[] compileLoop(Repeat repeat, int[] after) {
    int from = states;
    int[] first = optional(compile(repeat.body(), new int[] {ACCEPT}), repeat.greedy());
    int[] again = then(first, after);
    for (int state = from; state < states; state++) {
      successors[state] = then(successors[state], again);
    }
    return first;
  }

  private static int[] optional(int[] first, boolean greedy) {
    int[] pass = {ACCEPT};
    return greedy ? or(first, pass) : or(pass, first);
  }

  private static int[] or(int[] preferred, int[] others) {
    return IntStream.concat(IntStream.of(preferred), IntStream.of(others)).distinct().toArray();
  }

  private static int[] then(int[] first, int[] next) {
    return IntStream.of(first)
        .flatMap(state -> state == ACCEPT ? IntStream.of(next) : IntStream.of(state))
        .distinct()
        .toArray();
  }

  private void link(int state) {
    for (int next : successors[state]) {
      if (next == ACCEPT) {
        accepting.set(state);
        return;
      }
      successorSets[state].set(next);
      predecessorSets[next].set(state);
    }
  }

  /** The pattern's names, each once, as it first writes them. */
  public List<String> names() {
    return names;
  }

  public int nameOf(int state) {
    return nameOf[state];
  }

  public int[] successors(int state) {
    return successors[state];
  }

  BitSet successorSet(int state) {
    return successorSets[state];
  }

  BitSet predecessorSet(int state) {
    return predecessorSets[state];
  }

  /** The states in which a match may end. */
  BitSet accepting() {
    return accepting;
  }

  @Override
  public String toString() {
    return text;
  }
}
