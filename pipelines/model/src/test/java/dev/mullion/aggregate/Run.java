package dev.mullion.aggregate;

import static java.time.ZoneOffset.UTC;

import dev.mullion.expr.FieldTypes;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventCoder;
import dev.mullion.transforms.event.Position;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.apache.beam.sdk.coders.CannotProvideCoderException;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderException;
import org.apache.beam.sdk.coders.CoderRegistry;
import org.apache.beam.sdk.transforms.Combine.CombineFn;
import org.apache.beam.sdk.util.CoderUtils;
import org.apache.beam.sdk.util.SerializableUtils;

/** Drives a compute over values of the field {@code x}, serialized as it would be in a job. */
final class Run {
  static final String[] EXACT = {
    "count(*)",
    "count(x)",
    "count(distinct x)",
    "sum(x)",
    "avg(x)",
    "min(x)",
    "max(x)",
    "stddev(x)",
    "first(x)",
    "last(x)",
    "collect(x)",
    "percentile(x, 0)",
    "percentile(x, 0.3)",
    "percentile(x, 1)",
    "percentile_cont(x, 0.3)",
    "percentile_cont(x, 1)",
    "median(x)"
  };

  private static final Layout LAYOUT = Layout.of("x");

  final Compute compute;
  final CombineFn<Event<Inputs>, Accumulator, Aggregated> fn;
  final Coder<Accumulator> coder;

  Run(String... formulas) {
    this(computeOf(formulas));
  }

  Run(Compute original) {
    compute = SerializableUtils.clone(original);
    fn = SerializableUtils.clone(original.<Inputs>combineFn(inputs -> inputs));
    try {
      var registry = CoderRegistry.createDefault();
      coder =
          SerializableUtils.clone(fn.getAccumulatorCoder(registry, EventCoder.of(Inputs.coder())));
    } catch (CannotProvideCoderException e) {
      throw new AssertionError(e);
    }
  }

  private static Compute computeOf(String... formulas) {
    Compute.Builder builder = Compute.builder(UTC, FieldTypes.UNKNOWN);
    Arrays.stream(formulas).forEach(formula -> builder.add(formula, formula));
    return builder.build();
  }

  /** Events in event order, three to an instant. */
  List<Event<Inputs>> events(List<?> values) {
    List<Event<Inputs>> events = new ArrayList<>();
    for (Object value : values) {
      Inputs inputs = copy(Inputs.coder(), compute.inputsOf(Row.of(LAYOUT, new Object[] {value})));
      events.add(Event.onTime(inputs, events.size() / 3 - 5, Position.of(0, events.size() % 3)));
    }
    return events;
  }

  Accumulator accumulate(List<Event<Inputs>> events) {
    Accumulator accumulator = fn.createAccumulator();
    for (Event<Inputs> event : events) {
      accumulator = fn.addInput(accumulator, event);
    }
    return accumulator;
  }

  /** Shuffles the events, cuts them into random pieces and merges those in a random tree. */
  Accumulator scrambled(List<Event<Inputs>> events, Random random) {
    List<Event<Inputs>> shuffled = new ArrayList<>(events);
    Collections.shuffle(shuffled, random);
    return inPieces(shuffled, random);
  }

  private Accumulator inPieces(List<Event<Inputs>> events, Random random) {
    if (events.size() < 2 || random.nextInt(3) == 0) {
      return accumulate(events);
    }
    int cut = random.nextInt(events.size());
    Accumulator left = inPieces(events.subList(0, cut), random);
    Accumulator right = inPieces(events.subList(cut, events.size()), random);
    return random.nextBoolean()
        ? merge(recode(left), right)
        : fn.mergeAccumulators(List.of(fn.createAccumulator(), left, recode(right)));
  }

  Accumulator merge(Accumulator into, Accumulator other) {
    return fn.mergeAccumulators(List.of(into, other));
  }

  Accumulator recode(Accumulator accumulator) {
    return copy(coder, accumulator);
  }

  List<Object> results(Accumulator accumulator) {
    return results(fn.extractOutput(accumulator));
  }

  List<Object> results(Aggregated aggregated) {
    return Arrays.asList(compute.valuesOf(copy(Aggregated.coder(), aggregated)));
  }

  private static <T> T copy(Coder<T> coder, T value) {
    try {
      return CoderUtils.clone(coder, value);
    } catch (CoderException e) {
      throw new AssertionError(e);
    }
  }
}
