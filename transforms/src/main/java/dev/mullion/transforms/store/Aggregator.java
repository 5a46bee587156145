package dev.mullion.transforms.store;

import dev.mullion.transforms.KeepsValues;
import dev.mullion.transforms.event.Event;
import java.io.Serializable;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.transforms.Combine.CombineFn;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.jspecify.annotations.Nullable;

/** A user's {@link CombineFn} applied to {@link PartialAggregate}s. */
public final class Aggregator<V, A, O> implements Serializable {
  /** In place of a mark, for a caller that needs none. */
  public static final long NO_MARK = Long.MIN_VALUE;

  /** The events that fill a piece that keeps their values. */
  private static final int KEPT_PER_PIECE = 256;

  private final CombineFn<?, A, O> fn;
  private final Adder<V, A> adder;
  private final Coder<A> coder;

  private final @Nullable KeepsValues<A, O> keepsValues;

  private interface Adder<V, A> extends Serializable {
    A add(A accumulator, Event<V> event);
  }

  /** A fold whose function takes {@code inputOf} each event. */
  @SuppressWarnings("unchecked") // KeepsValues is declared over the function's own types.
  public <I> Aggregator(
      CombineFn<I, A, O> fn, SerializableFunction<Event<V>, I> inputOf, Coder<A> coder) {
    this.fn = fn;
    this.adder = (accumulator, event) -> fn.addInput(accumulator, inputOf.apply(event));
    this.coder = coder;
    this.keepsValues = fn instanceof KeepsValues<?, ?> ? (KeepsValues<A, O>) fn : null;
  }

  public PartialAggregate<A> empty() {
    return new PartialAggregate<>(fn.createAccumulator());
  }

  public PartialAggregate<A> of(Event<V> event, long mark) {
    PartialAggregate<A> piece = empty();
    add(piece, event, mark);
    return piece;
  }

  public void add(PartialAggregate<A> piece, Event<V> event, long mark) {
    piece.accumulator = adder.add(piece.accumulator, event);
    piece.count++;
    piece.mark = Math.max(piece.mark, mark);
  }

  /** Merges {@code piece} into {@code target}. Beam lets a merge change only its first argument. */
  public void merge(PartialAggregate<A> target, PartialAggregate<A> piece) {
    merge(target, piece, piece.accumulator);
  }

  /** Merges all of {@code piece} but the values it keeps. */
  void mergeSummary(PartialAggregate<A> target, PartialAggregate<A> piece) {
    merge(
        target,
        piece,
        keepsValues == null ? piece.accumulator : keepsValues.summarize(piece.accumulator));
  }

  private void merge(PartialAggregate<A> target, PartialAggregate<A> piece, A accumulator) {
    target.accumulator = fn.mergeAccumulators(new Pair<>(target.accumulator, accumulator));
    target.count += piece.count;
    target.mark = Math.max(target.mark, piece.mark);
  }

  /** The output for {@code piece}, which is of no use afterwards: the output may be part of it. */
  public O extract(PartialAggregate<A> piece) {
    return fn.extractOutput(piece.accumulator);
  }

  /** Whether more events would make the piece too large to rewrite cheaply. */
  public boolean isFull(PartialAggregate<A> piece) {
    return keepsValues != null && piece.count >= KEPT_PER_PIECE;
  }

  @Nullable KeepsValues<A, O> keepsValues() {
    return keepsValues;
  }

  public void write(PartialAggregate<A> piece, ByteSink out) {
    boolean marked = piece.mark != NO_MARK;
    out.writeLong(marked ? ~piece.count : piece.count);
    if (marked) {
      out.writeLong(piece.mark);
    }
    out.write(coder, piece.accumulator);
  }

  public PartialAggregate<A> read(ByteSource in) {
    long count = in.readLong();
    long mark = count < 0 ? in.readLong() : NO_MARK;
    PartialAggregate<A> piece = new PartialAggregate<>(in.read(coder));
    piece.count = count < 0 ? ~count : count;
    piece.mark = mark;
    return piece;
  }
}
