package dev.mullion.transforms;

import static dev.mullion.transforms.pattern.Automaton.ACCEPT;
import static dev.mullion.transforms.pattern.Automaton.START;

import dev.mullion.transforms.Match.Taken;
import dev.mullion.transforms.engine.KeyContext;
import dev.mullion.transforms.engine.KeyMachine;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.pattern.Automaton;
import dev.mullion.transforms.pattern.Candidates;
import dev.mullion.transforms.pattern.Candidates.Candidate;
import dev.mullion.transforms.pattern.Definition;
import dev.mullion.transforms.pattern.Definition.Judge;
import dev.mullion.transforms.store.Aggregator;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import dev.mullion.transforms.store.History;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One key of {@link Matching}. It follows one path through the automaton, that of the leftmost and
 * most preferred match, and never goes back: it takes a step only once the step is known to lead to
 * the pattern's end, and every step that it would prefer is known not to.
 */
final class MatchMachine<V, A, O, R> implements KeyMachine<V> {
  private final Matching<?, V, A, O, R> matching;
  private final Automaton automaton;
  private final KeyContext<?, R> context;
  private final List<Judge<V>> judges;
  private final Candidates<V> candidates;
  private boolean remembers;

  // The match under way, unless the state is START.
  private final History<Taken<V>, A, O> taken;
  private int state = START;
  private long count;
  private long firstTime;
  private long lastTime;
  private Position lastPosition = Position.NONE;

  MatchMachine(Matching<?, V, A, O, R> matching, KeyContext<?, R> context) {
    this.matching = matching;
    this.context = context;
    automaton = matching.automaton();
    judges = matching.definitions().stream().map(Definition::newJudge).toList();
    remembers = matching.definitions().stream().anyMatch(Definition::remembers);
    candidates = new Candidates<>(automaton, context.pages(), matching.eventCoder());
    taken = new History<>(matching.aggregator(), context.pages());
  }

  @Override
  public void onEvent(Event<V> event) {
    judges.forEach(judge -> judge.see(event));
    BitSet names = new BitSet();
    try {
      for (int name = 0; name < judges.size(); name++) {
        names.set(name, judges.get(name).takes(event.value()));
      }
    } catch (RuntimeException e) {
      context.emitFinal(
          matching.reporter().ofFailure(event.value(), e), event.time(), event.position());
      return;
    }
    candidates.add(event, names, state);
    advance();
  }

  private void advance() {
    boolean moved = true;
    while (moved) {
      Candidate<V> next = candidates.oldest();
      moved = (next != null || state != START) && step(next);
    }
  }

  /** Takes or passes the next event, or ends the match; false if later events must decide. */
  private boolean step(@Nullable Candidate<V> next) {
    boolean mayWait = context.watermark() < deadline(next);
    for (int successor : automaton.successors(state)) {
      if (successor == ACCEPT) {
        break;
      }
      if (next != null && next.winning().get(successor)) {
        take(next.event(), successor);
        return true;
      }
      if (mayWait && (next == null || next.undecided().get(successor))) {
        return false;
      }
    }
    if (state == START) {
      candidates.removeOldest();
    } else {
      finish();
    }
    return true;
  }

  private void take(Event<V> event, int successor) {
    candidates.removeOldest();
    firstTime = state == START ? event.time() : firstTime;
    lastTime = event.time();
    lastPosition = event.position();
    state = successor;
    Taken<V> value = new Taken<>(automaton.names().get(automaton.nameOf(state)), event.value());
    taken.add(0, count++, event.withValue(value), Aggregator.NO_MARK);
  }

  private void finish() {
    WindowResult<O> match =
        WindowResult.of(
            firstTime, lastTime, taken.read(0, count).value(), count, WindowResult.Pane.ON_TIME);
    context.emitFinal(matching.reporter().ofMatch(match), lastTime, lastPosition);
    taken.clear();
    state = START;
    count = 0;
  }

  /**
   * The watermark from which no event can join the leftmost match. The machine wakes then, so all
   * the events that wait are early enough for that match.
   */
  private long deadline(@Nullable Candidate<V> next) {
    Long within = matching.within();
    if (state != START) {
      return within == null ? END : firstTime + within + 1;
    }
    if (next == null) {
      return remembers ? END : NEVER;
    }
    return within == null ? END : next.event().time() + within + 1;
  }

  @Override
  public long wakeTime() {
    return deadline(candidates.oldest());
  }

  @Override
  public void onWake() {
    advance();
    remembers &= context.watermark() != END;
  }

  @Override
  public void write(ByteSink out) {
    judges.forEach(judge -> judge.write(out));
    candidates.write(out);
    out.writeLong(state);
    if (state != START) {
      taken.write(out);
      out.writeLong(count);
      out.writeLong(firstTime);
      out.writeLong(lastTime - firstTime);
      out.write(Position.coder(), lastPosition);
    }
  }

  @Override
  public void read(ByteSource in) {
    judges.forEach(judge -> judge.read(in));
    candidates.read(in);
    state = in.readInt();
    if (state != START) {
      taken.read(in);
      count = in.readLong();
      firstTime = in.readLong();
      lastTime = firstTime + in.readLong();
      lastPosition = in.read(Position.coder());
    }
  }
}
