package dev.mullion.transforms.store;

import dev.mullion.transforms.event.Event;
import java.io.Serializable;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.transforms.Combine.CombineFn;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.jspecify.annotations.Nullable;

/** A user's {@link CombineFn} applied to {@link PartialAggregate}s. */
@Internal
public final class Aggregator<V, A, O> implements Serializable {
  /** In place of a mark, for a caller that needs none. */
  public static final long NO_MARK = Long.MIN_VALUE;

  /** The events that fill a partial aggregate that keeps their values. */
  private static final int KEPT_PER_PARTIAL = 256;

  private final CombineFn<?, A, O> fn;
  private final Adder<V, A> adder;
  private final Coder<A> coder;

  private final @Nullable ValueKeeper<A, O> keepsValues;

  private interface Adder<V, A> extends Serializable {
    A add(A accumulator, Event<V> event);
  }

  /** An aggregator whose function takes {@code inputOf} each event. */
  public <I> Aggregator(
      CombineFn<I, A, O> fn,
      SerializableFunction<Event<V>, I> inputOf,
      Coder<A> coder,
      @Nullable ValueKeeper<A, O> keepsValues) {
    this.fn = fn;
    this.adder = (accumulator, event) -> fn.addInput(accumulator, inputOf.apply(event));
    this.coder = coder;
    this.keepsValues = keepsValues;
  }

  public PartialAggregate<A> empty() {
    return new PartialAggregate<>(fn.createAccumulator());
  }

  public PartialAggregate<A> of(Event<V> event, long mark) {
    PartialAggregate<A> partial = empty();
    add(partial, event, mark);
    return partial;
  }

  public void add(PartialAggregate<A> partial, Event<V> event, long mark) {
    partial.accumulator = adder.add(partial.accumulator, event);
    partial.count++;
    partial.mark = Math.max(partial.mark, mark);
  }

  /**
   * Merges {@code partial} into {@code target}. Beam lets a merge change only its first argument.
   */
  public void merge(PartialAggregate<A> target, PartialAggregate<A> partial) {
    merge(target, partial, partial.accumulator);
  }

  /** Merges all of {@code partial} but the values it keeps. */
  void mergeSummary(PartialAggregate<A> target, PartialAggregate<A> partial) {
    merge(
        target,
        partial,
        keepsValues == null ? partial.accumulator : keepsValues.summarize(partial.accumulator));
  }

  private void merge(PartialAggregate<A> target, PartialAggregate<A> partial, A accumulator) {
    target.accumulator = fn.mergeAccumulators(new Pair<>(target.accumulator, accumulator));
    target.count += partial.count;
    target.mark = Math.max(target.mark, partial.mark);
  }

  /**
   * The output for {@code partial}, which is of no use afterwards: the output may be part of it.
   */
  public O extract(PartialAggregate<A> partial) {
    return fn.extractOutput(partial.accumulator);
  }

  /** Whether more events would make the partial aggregate too large to rewrite cheaply. */
  public boolean isFull(PartialAggregate<A> partial) {
    return keepsValues != null && partial.count >= KEPT_PER_PARTIAL;
  }

  @Nullable ValueKeeper<A, O> keepsValues() {
    return keepsValues;
  }

  public void write(PartialAggregate<A> partial, ByteSink out) {
    boolean marked = partial.mark != NO_MARK;
    out.writeLong(marked ? ~partial.count : partial.count);
    if (marked) {
      out.writeLong(partial.mark);
    }
    out.write(coder, partial.accumulator);
  }

  public PartialAggregate<A> read(ByteSource in) {
    long count = in.readLong();
    long mark = count < 0 ? in.readLong() : NO_MARK;
    PartialAggregate<A> partial = new PartialAggregate<>(in.read(coder));
    partial.count = count < 0 ? ~count : count;
    partial.mark = mark;
    return partial;
  }
}
