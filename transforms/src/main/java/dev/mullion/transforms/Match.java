package dev.mullion.transforms;

import dev.mullion.transforms.engine.OperationFactory;
import dev.mullion.transforms.engine.Times;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventCoder;
import dev.mullion.transforms.event.ValueHolderCoder;
import dev.mullion.transforms.pattern.Automaton;
import dev.mullion.transforms.pattern.Definition;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.beam.sdk.coders.CannotProvideCoderException;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.transforms.Combine.CombineFn;
import org.apache.beam.sdk.transforms.SerializableBiFunction;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.joda.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Finds a pattern among each key's consecutive events, as SQL's {@code MATCH_RECOGNIZE} does, and
 * aggregates the events of each match.
 *
 * <pre>{@code
 * logins.apply("Guessed", Match.<Login>pattern("fail{3,} ok")
 *     .define("fail", login -> !login.ok())
 *     .define("ok", Login::ok)
 *     .within(standardMinutes(10))
 *     .perKey(Count.combineFn()));
 * }</pre>
 *
 * <p>A pattern has names, each of which takes one event; {@code |}; brackets; and the repeats
 * {@code * + ? {n} {n,} {n,m}}, which are greedy unless a {@code ?} follows. A name that is not
 * defined takes any event. It may have 1,000 names once its repeats are written out.
 *
 * <p><b>Guarantee.</b> The match is the one that starts first, in event order, and of those the one
 * that a backtracking matcher would find first. The search goes on after its last event, and a
 * match of no events gives no result. With {@code a+ b} within 10, a at 0, 5 and 8 and b at 12 give
 * one match, from 5 to 12. A result's bounds are the times of its first and last events, and its
 * event time is the last's. It comes once the watermark has passed the event that settles it, or
 * else when no event could still do so in time.
 *
 * <p><b>Late events.</b> An event behind the watermark goes to {@link Results#late}.
 *
 * <p><b>Cost.</b> No event is matched twice: on average it costs at most the pattern's transitions,
 * times O(log n) if n events wait. An event waits only while a match that is not settled may take
 * it, and so for {@link #within} at most.
 *
 * @param <V> an event's value
 */
public final class Match<V> extends Stateful<Match<V>> {
  /** An event's value, and the name that took it. */
  public record Taken<V>(String name, V value) {
    public static <V> Coder<Taken<V>> coder(Coder<V> valueCoder) {
      return new TakenCoder<>(valueCoder);
    }
  }

  /** An event's value that a definition could not judge, and what it threw. */
  public record Failure<V>(V value, RuntimeException exception) {}

  private interface DefinitionRecipe<V> {
    Definition<V> make(OperationFactory.Input<V> input) throws CannotProvideCoderException;
  }

  private final Automaton automaton;
  private final Map<String, DefinitionRecipe<V>> definitions;
  private final @Nullable Long within;
  private final StepOptions options;

  private Match(
      Automaton automaton,
      Map<String, DefinitionRecipe<V>> definitions,
      @Nullable Long within,
      StepOptions options) {
    this.automaton = automaton;
    this.definitions = definitions;
    this.within = within;
    this.options = options;
  }

  /** Starts from a pattern, or throws {@link IllegalArgumentException} with its mistake. */
  public static <V> Match<V> pattern(String pattern) {
    return new Match<>(Automaton.of(pattern), Map.of(), null, StepOptions.DEFAULTS);
  }

  /** The pattern's names, each once. */
  public List<String> names() {
    return automaton.names();
  }

  /** The pattern in one spelling. */
  public String patternText() {
    return automaton.toString();
  }

  /** Lets {@code name} take only the events of which {@code condition} holds. */
  public Match<V> define(String name, SerializableFunction<V, Boolean> condition) {
    return with(name, input -> new Definition.OfEvent<>(condition));
  }

  /**
   * The same, where the condition also sees {@code past} of all the key's events up to and
   * including this one, matched or not; the previous value, for example. The accumulator is copied
   * for each event and kept until the input ends, so it should be small.
   */
  public <P> Match<V> define(
      String name,
      CombineFn<Event<V>, ?, P> past,
      SerializableBiFunction<V, P, Boolean> condition) {
    return with(
        name,
        input -> new Definition.OfPast<>(Combining.ofEvents(past).aggregator(input), condition));
  }

  private Match<V> with(String name, DefinitionRecipe<V> definition) {
    if (!names().contains(name)) {
      throw new IllegalArgumentException(
          "%s is defined, but the pattern's names are %s; use it there, or remove it"
              .formatted(name, String.join(", ", names())));
    }
    Map<String, DefinitionRecipe<V>> more = new HashMap<>(definitions);
    more.put(name, definition);
    return new Match<>(automaton, more, within, options);
  }

  /**
   * Allows only matches with {@code last <= first + span}. Give it for an endless input: without
   * it, events and results may wait for any time, and a later step may find such a result late.
   */
  public Match<V> within(Duration span) {
    return new Match<>(automaton, definitions, Times.notNegative("within", span), options);
  }

  /** Aggregates each match's values. */
  public <K, O> PerKey<K, V, WindowResult<O>> perKey(CombineFn<Taken<V>, ?, O> fn) {
    return combining(Combining.ofValues(fn), match -> match, (value, match) -> match);
  }

  /** Aggregates whole events, as {@link Aggregate#perKeyOverEvents} does. */
  public <K, O> PerKey<K, V, WindowResult<O>> perKeyOverEvents(
      CombineFn<Event<Taken<V>>, ?, O> fn) {
    return combining(Combining.ofEvents(fn), match -> match, (value, match) -> match);
  }

  /**
   * As {@link #perKeyOverEvents}, with each match on the left. An event for which a condition
   * throws is left out of the search, and comes out on the right.
   */
  public <K, O> PerKey<K, V, Sides<WindowResult<O>, Failure<V>>> perKeyWithFailures(
      CombineFn<Event<Taken<V>>, ?, O> fn) {
    return combining(
        Combining.ofEvents(fn),
        new WithFailures<V, O>(),
        (value, match) -> Sides.coder(match, new FailureCoder<>(value)));
  }

  private <K, O, R> PerKey<K, V, R> combining(
      Combining<Taken<V>, ?, ?, O> fn,
      Matching.Reporter<V, O, R> reporter,
      BiFunction<Coder<V>, Coder<WindowResult<O>>, Coder<R>> coderOf) {
    return transform(
        "Match",
        fn.fn(),
        input -> {
          List<Definition<V>> made = new ArrayList<>();
          for (String name : names()) {
            DefinitionRecipe<V> recipe = definitions.get(name);
            made.add(recipe == null ? new Definition.OfEvent<>(any -> true) : recipe.make(input));
          }
          Coder<V> values = input.valueCoder();
          OperationFactory.Input<Taken<V>> taken =
              new OperationFactory.Input<>(Taken.coder(values), input.registry(), input.isBatch());
          return new OperationFactory.Made<>(
              new Matching<>(
                  automaton, made, within, fn.aggregator(taken), reporter, EventCoder.of(values)),
              coderOf.apply(values, WindowResult.coder(fn.outputCoder(taken))));
        });
  }

  @Override
  StepOptions options() {
    return options;
  }

  @Override
  Match<V> with(StepOptions changed) {
    return new Match<>(automaton, definitions, within, changed);
  }

  @Override
  void show(DisplayData.Builder display) {
    display
        .add(DisplayData.item("pattern", patternText()))
        .addIfNotNull(Times.shown("within", within));
  }

  private record WithFailures<V, O>()
      implements Matching.Reporter<V, O, Sides<WindowResult<O>, Failure<V>>> {
    @Override
    public Sides<WindowResult<O>, Failure<V>> ofMatch(WindowResult<O> match) {
      return Sides.ofLeft(match);
    }

    @Override
    public Sides<WindowResult<O>, Failure<V>> ofFailure(V value, RuntimeException failure) {
      return Sides.ofRight(new Failure<>(value, failure));
    }
  }

  private static final class TakenCoder<V> extends ValueHolderCoder<Taken<V>, V> {
    private static final long serialVersionUID = 1;

    TakenCoder(Coder<V> valueCoder) {
      super(valueCoder);
    }

    @Override
    public void encode(Taken<V> taken, OutputStream out) throws IOException {
      StringUtf8Coder.of().encode(taken.name(), out);
      valueCoder().encode(taken.value(), out);
    }

    @Override
    public Taken<V> decode(InputStream in) throws IOException {
      return new Taken<>(StringUtf8Coder.of().decode(in), valueCoder().decode(in));
    }
  }

  private static final class FailureCoder<V> extends ValueHolderCoder<Failure<V>, V> {
    private static final long serialVersionUID = 1;

    FailureCoder(Coder<V> valueCoder) {
      super(valueCoder);
    }

    @Override
    public void encode(Failure<V> failure, OutputStream out) throws IOException {
      valueCoder().encode(failure.value(), out);
      SerializableCoder.of(RuntimeException.class).encode(failure.exception(), out);
    }

    @Override
    public Failure<V> decode(InputStream in) throws IOException {
      return new Failure<>(
          valueCoder().decode(in), SerializableCoder.of(RuntimeException.class).decode(in));
    }
  }
}
