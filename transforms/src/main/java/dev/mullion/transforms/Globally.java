package dev.mullion.transforms;

import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.Values;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;

/**
 * An operation over all the events of a collection, as if they had one key.
 *
 * <pre>{@code
 * amounts.apply("Takings", Aggregate.fixed(standardMinutes(1)).globally(Sum.ofLongs()));
 * amounts.apply("Silent", Globally.of(Timeout.after(standardMinutes(5)).perKey()));
 * }</pre>
 *
 * <p>A window without events has no result. One worker holds all the state. Fixed, sliding and
 * cumulating windows still spread their work, since each worker combines its own events first.
 *
 * @param <V> an event's value
 * @param <O> a result
 */
public final class Globally<V, O> extends PTransform<PCollection<V>, PlainResults<O, Late<V>>> {
  private final transient PerKey<Integer, V, O> operation;

  private Globally(PerKey<Integer, V, O> operation) {
    super(operation.getName() + ".globally");
    this.operation = operation.withShards(1);
  }

  /** Runs {@code operation} with the key 0 for every event. */
  public static <V, O> Globally<V, O> of(PerKey<Integer, V, O> operation) {
    return new Globally<>(operation);
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Without panes the two are one collection.
  public PlainResults<O, Late<V>> expand(PCollection<V> input) {
    // Flink finds restored state by this name.
    Results<Integer, V, O> keyed =
        input.apply("Keyed", operation.keyedBy(value -> 0, VarIntCoder.of(), input.getCoder(), ""));
    PCollection<O> finals = values("Finals", keyed.finals());
    return new PlainResults<>(
        keyed.output() == keyed.finals() ? finals : values("Panes", keyed.output()),
        finals,
        values("Late", keyed.late()));
  }

  @Override
  public void populateDisplayData(DisplayData.Builder display) {
    display.delegate(operation);
  }

  private static <T> PCollection<T> values(String name, PCollection<KV<Integer, T>> keyed) {
    return keyed.apply(name, Values.create()).setCoder(PerKey.kvCoderOf(keyed).getValueCoder());
  }
}
