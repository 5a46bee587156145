package dev.mullion.transforms.combine;

import dev.mullion.transforms.InEventOrder;
import dev.mullion.transforms.KeepsValues;
import dev.mullion.transforms.accumulator.AggregateState;
import dev.mullion.transforms.accumulator.ShapeTally;
import dev.mullion.transforms.accumulator.StateShape;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import java.util.Iterator;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderRegistry;
import org.apache.beam.sdk.transforms.Combine.CombineFn;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One of the {@link AggregateFns}. It is immutable, and brings its own coders. It skips null
 * inputs, and its result does not depend on how its inputs were split and merged.
 *
 * @param <InputT> what it aggregates
 * @param <OutputT> its result
 */
public sealed class AggregateFn<InputT, OutputT> extends CombineFn<InputT, AggregateState, OutputT>
    implements InEventOrder<InputT, AggregateState, OutputT> {
  private static final long serialVersionUID = 1;

  /** Stands for the event of an aggregate that does not look at it. */
  private static final Event<?> NOWHERE = Event.onTime(true, 0, Position.NONE);

  final String name;
  final StateShape shape;
  final InputReader<InputT> feed;
  final ResultReader<OutputT> result;
  private final boolean needsEventOrder;

  private AggregateFn(
      String name,
      StateShape shape,
      InputReader<InputT> feed,
      ResultReader<OutputT> result,
      boolean needsEventOrder) {
    this.name = name;
    this.shape = shape;
    this.feed = feed;
    this.result = result;
    this.needsEventOrder = needsEventOrder;
  }

  static <I, O> AggregateFn<I, O> create(
      String name,
      StateShape shape,
      InputReader<I> feed,
      ResultReader<O> result,
      boolean needsOrder) {
    return shape.grows()
        ? new Keeping<>(name, shape, feed, result, needsOrder)
        : new AggregateFn<>(name, shape, feed, result, needsOrder);
  }

  /** This aggregate of what {@code valueOf} takes from each input. Nulls are skipped. */
  public <T> AggregateFn<T, OutputT> of(
      SerializableFunction<T, ? extends @Nullable InputT> valueOf) {
    InputReader<InputT> inner = feed;
    InputReader<T> picking =
        (state, input, place) -> {
          InputT value = valueOf.apply(input);
          if (value != null) {
            inner.add(state, value, place);
          }
        };
    return create(name, shape, picking, result, needsEventOrder);
  }

  /** This aggregate of only the inputs that meet {@code condition}, as SQL's {@code FILTER}. */
  public AggregateFn<InputT, OutputT> where(SerializableFunction<InputT, Boolean> condition) {
    InputReader<InputT> inner = feed;
    InputReader<InputT> filtering =
        (state, input, place) -> {
          if (condition.apply(input)) {
            inner.add(state, input, place);
          }
        };
    return create(
        name + " filtered", shape, filtering.taking(feed.inputType()), result, needsEventOrder);
  }

  /** This aggregate with {@code finish} applied to its result, also to a null one. */
  public <R> AggregateFn<InputT, R> thenApply(
      SerializableFunction<OutputT, R> finish, Coder<R> coder) {
    SerializableFunction<Object, OutputT> from = result.from();
    ResultReader<R> finished = new ResultReader<>(state -> finish.apply(from.apply(state)), coder);
    return create(name, shape, feed, finished, needsEventOrder);
  }

  /**
   * This aggregate with its inputs in the order of {@code timeOf}, in place of event order. Beam's
   * own {@code Combine} needs that, since it tells a function no timestamps. Of values that share a
   * time, the one with the lesser bytes is the earlier.
   */
  public AggregateFn<InputT, OutputT> withTimestamps(SerializableFunction<InputT, Instant> timeOf) {
    InputReader<InputT> inner = feed;
    InputReader<InputT> timing =
        (state, input, place) ->
            inner.add(
                state, input, Event.onTime(input, timeOf.apply(input).getMillis(), Position.NONE));
    return create(name, shape, timing.taking(feed.inputType()), result, false);
  }

  public Coder<OutputT> outputCoder() {
    return result.coder();
  }

  /** {@code Number}, or the type of the coder that it was given, or else {@code Object}. */
  @Override
  @SuppressWarnings("unchecked") // It may be a supertype, which is all that is known.
  public TypeDescriptor<InputT> getInputType() {
    return (TypeDescriptor<InputT>) feed.inputType();
  }

  @Override
  public boolean needsEventOrder() {
    return needsEventOrder;
  }

  @Override
  public CombineFn<Event<InputT>, AggregateState, OutputT> overEvents() {
    InputReader<InputT> inner = feed;
    InputReader<Event<InputT>> placing =
        (state, event, place) -> {
          if (event.value() != null) {
            inner.add(state, event.value(), event);
          }
        };
    return create(name, shape, placing, result, false);
  }

  @Override
  public AggregateState createAccumulator() {
    return shape.newState();
  }

  @Override
  public AggregateState addInput(AggregateState state, @Nullable InputT input) {
    requireNoOrder();
    if (input != null) {
      feed.add(state, input, NOWHERE);
    }
    return state;
  }

  /** Changes and returns the first, and neither changes nor keeps the others. */
  @Override
  public AggregateState mergeAccumulators(Iterable<AggregateState> states) {
    Iterator<AggregateState> rest = states.iterator();
    AggregateState merged = rest.hasNext() ? rest.next() : createAccumulator();
    while (rest.hasNext()) {
      merged.merge(rest.next());
    }
    return merged;
  }

  @Override
  public OutputT extractOutput(AggregateState state) {
    return result.from().apply(state);
  }

  @Override
  public Coder<AggregateState> getAccumulatorCoder(CoderRegistry registry, Coder<InputT> input) {
    requireNoOrder();
    return new AggregateStateCoder(shape);
  }

  /** Beam asks for this as it builds a pipeline, which is when a lack of times should be told. */
  @Override
  public Coder<OutputT> getDefaultOutputCoder(CoderRegistry registry, Coder<InputT> input) {
    requireNoOrder();
    return result.coder();
  }

  @Override
  public void populateDisplayData(DisplayData.Builder builder) {
    builder
        .add(DisplayData.item("aggregate", name).withLabel("Aggregate"))
        .addIfNotDefault(
            DisplayData.item("keepsValues", shape.grows()).withLabel("Keeps Its Values"), false);
  }

  @Override
  public String toString() {
    return name;
  }

  private void requireNoOrder() {
    if (needsEventOrder) {
      throw new IllegalArgumentException(
          name
              + " needs each value's time, which Beam does not give a CombineFn; add withTimestamps(...), or pass it straight to one of Mullion's operations, joined to other aggregates by AggregateFns.together");
    }
  }

  /** One whose state grows with its input. */
  private static final class Keeping<I, O> extends AggregateFn<I, O>
      implements KeepsValues<AggregateState, O> {
    private static final long serialVersionUID = 1;

    Keeping(
        String name, StateShape shape, InputReader<I> feed, ResultReader<O> result, boolean order) {
      super(name, shape, feed, result, order);
    }

    @Override
    public AggregateState summarize(AggregateState piece) {
      return shape.summaryOf(piece);
    }

    @Override
    public Tally<AggregateState, O> newTally() {
      return new ShapeTally<>(shape, (values, summary) -> result.from().apply(values));
    }
  }
}
