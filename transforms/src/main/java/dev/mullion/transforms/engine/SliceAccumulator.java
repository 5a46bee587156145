package dev.mullion.transforms.engine;

import dev.mullion.transforms.store.CellId;
import dev.mullion.transforms.store.PartialAggregate;
import org.jspecify.annotations.Nullable;

/** The events of one key in one slice, as far as a {@link Combiner} has seen them. */
final class SliceAccumulator<A> {
  /** Stands for the key, and is equal for keys that encode alike. */
  final Object identity;

  final long sliceStart;
  final long time;
  final PartialAggregate<A> aggregate;
  final CellId id;

  /** Where the events themselves go, if they may yet turn out late. */
  final @Nullable SpeculativeBatch batch;

  final int numberInBatch;
  long due = Long.MIN_VALUE;

  SliceAccumulator(
      Object identity,
      long sliceStart,
      long time,
      PartialAggregate<A> aggregate,
      CellId id,
      @Nullable SpeculativeBatch batch) {
    this.identity = identity;
    this.sliceStart = sliceStart;
    this.time = time;
    this.aggregate = aggregate;
    this.id = id;
    this.batch = batch;
    this.numberInBatch = batch == null ? 0 : batch.reservePartial();
  }

  @SuppressWarnings("unchecked") // Java has no generic arrays.
  static <A> @Nullable SliceAccumulator<A>[] array(int length) {
    return (SliceAccumulator<A>[]) new SliceAccumulator<?>[length];
  }
}
