package dev.mullion.transforms.engine;

import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.store.Aggregator;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.CellId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Combines a bundle's events by key and slice, before the shuffle. That spreads a hot key's work
 * over all senders, and leaves a shard one record to handle in place of many.
 */
final class Combiner<K, V, A> {
  private static final int MAX_PARTIALS = 1 << 14;

  /** Bounds the memory of accumulators that grow without saying so. */
  private static final int MAX_EVENTS = 1 << 20;

  private static final int MAX_SPECULATIVE_BYTES = 8 << 20;

  /** The heap that a combiner takes with nothing in it, nearly all for its table. */
  static final int EMPTY_WEIGHT = 4 * MAX_PARTIALS * Integer.BYTES;

  private static final int PARTIAL_WEIGHT = 300;

  /** After a round that combined next to nothing, this many times its events pass uncombined. */
  private static final int REST = 30;

  /** Spares {@code Objects.equals}, whose one call site the JIT cannot fit to the keys' class. */
  private static final Object NULL_KEY = new Object();

  /** Takes a finished record. */
  interface Sender {
    void send(int shard, long due, ByteSink body);
  }

  private record BatchId(int shard, long sliceStart) {}

  private final Plan<K, V, ?> plan;
  private final Slicing<V, A> slicing;
  private final boolean keysCompare;
  private final boolean trustsStamps;

  // For each event of the current run.
  private final Object[] identities = new Object[EventBuffer.CAPACITY];
  private final long[] sliceStarts = new long[EventBuffer.CAPACITY];
  private final @Nullable SliceAccumulator<A>[] found =
      SliceAccumulator.array(EventBuffer.CAPACITY);

  private final AccumulatorCache<A> open = new AccumulatorCache<>(MAX_PARTIALS);
  private final List<SliceAccumulator<A>> all = new ArrayList<>();
  private final Map<BatchId, SpeculativeBatch> openBatches = new HashMap<>();
  private final List<SpeculativeBatch> batches = new ArrayList<>();
  private final ByteSink keyScratch = new ByteSink();
  private final ByteSink body = new ByteSink();
  private int events;
  private int speculativeBytes;
  private long resting;

  Combiner(Plan<K, V, ?> plan, Slicing<V, A> slicing) {
    this.plan = plan;
    this.slicing = slicing;
    this.keysCompare = plan.keyCoder().consistentWithEquals();
    this.trustsStamps = plan.timing().isRepeatable();
  }

  /** Takes the run's events, and gives {@code alone} the index of each that must travel alone. */
  void take(EventBuffer<K, V> run, IntConsumer alone) {
    if (resting > 0) {
      resting -= run.size();
      IntStream.range(0, run.size()).forEach(alone);
      return;
    }
    // Each pass is a loop so short that the CPU waits for several events' cache misses at once.
    // Those are most of what many keys cost.
    for (int i = 0; i < run.size(); i++) {
      identities[i] = identityOf(run.key(i));
      sliceStarts[i] = sliceAt(run.time(i)).start();
    }
    open.findAll(identities, sliceStarts, run.size(), found);
    assignPartials(run, alone);
    Aggregator<V, A, ?> aggregator = slicing.aggregator();
    for (int i = 0; i < run.size(); i++) {
      SliceAccumulator<A> partial = found[i];
      if (partial != null) {
        aggregator.add(partial.aggregate, run.event(i), Aggregator.NO_MARK);
      }
    }
  }

  /** Enters each event in its partial, and leaves that in {@link #found}; null if it has none. */
  private void assignPartials(EventBuffer<K, V> run, IntConsumer alone) {
    for (int i = 0; i < run.size(); i++) {
      Event<V> event = run.event(i);
      boolean speculates = event.watermark() == Event.UNSTAMPED;
      if (!speculates && (!trustsStamps || event.watermark() >= sliceAt(event.time()).firstEnd())) {
        found[i] = null;
        alone.accept(i);
        continue;
      }
      SliceAccumulator<A> partial = found[i];
      if (partial == null || !hasRoom(partial, speculates)) {
        found[i] = partial = partialFor(run.key(i), identities[i], event.time(), speculates);
      }
      if (partial.batch != null) {
        speculativeBytes +=
            partial.batch.addEvent(
                partial.numberInBatch,
                event.time(),
                event.position(),
                event.value(),
                plan.valueCoder());
      }
      partial.due = Math.max(partial.due, Math.max(event.time(), event.watermark()));
      events++;
    }
  }

  private Slice sliceAt(long time) {
    return slicing.sliceAt().apply(time);
  }

  private Object identityOf(K key) {
    Object identity = keysCompare ? key : plan.keyCoder().structuralValue(key);
    return identity == null ? NULL_KEY : identity;
  }

  private SliceAccumulator<A> partialFor(K key, Object identity, long time, boolean speculates) {
    Slice slice = sliceAt(time);
    SliceAccumulator<A> partial = open.find(identity, slice.start());
    if (partial == null || !hasRoom(partial, speculates)) {
      CellId id = CellId.ofKey(key, plan.keyCoder(), keyScratch).detached();
      SpeculativeBatch batch = speculates ? batchFor(id, slice) : null;
      partial =
          new SliceAccumulator<>(
              identity, slice.start(), time, slicing.aggregator().empty(), id, batch);
      open.put(partial);
      all.add(partial);
    }
    return partial;
  }

  private SpeculativeBatch batchFor(CellId key, Slice slice) {
    var id = new BatchId(key.shard(plan.shards()), slice.start());
    SpeculativeBatch batch = openBatches.get(id);
    if (batch == null || batch.isFull()) {
      batch = new SpeculativeBatch(id.shard(), slice.firstEnd());
      openBatches.put(id, batch);
      batches.add(batch);
    }
    return batch;
  }

  private boolean hasRoom(SliceAccumulator<A> partial, boolean speculates) {
    return !slicing.aggregator().isFull(partial.aggregate)
        && (partial.batch == null ? !speculates : speculates && !partial.batch.isFull());
  }

  /** A guess at the heap that a {@link #drain} would free. */
  long weight() {
    return (long) PARTIAL_WEIGHT * all.size() + 2L * speculativeBytes;
  }

  boolean isFull() {
    return all.size() >= MAX_PARTIALS
        || events >= MAX_EVENTS
        || speculativeBytes >= MAX_SPECULATIVE_BYTES;
  }

  void drain(Sender sender) {
    for (SliceAccumulator<A> partial : all) {
      open.clearPlacesOf(partial);
      body.reset();
      Envelope.writePartialHead(partial.due, partial.time, partial.aggregate.count(), body);
      partial.id.writeFramed(body);
      slicing.aggregator().write(partial.aggregate, body);
      if (partial.batch == null) {
        sender.send(partial.id.shard(plan.shards()), partial.due, body);
      } else {
        partial.batch.addPartial(partial.due, body);
      }
    }
    for (SpeculativeBatch batch : batches) {
      body.reset();
      batch.write(body);
      sender.send(batch.shard, batch.firstEnd, body);
    }
    if (events < 1.5 * all.size()) {
      resting = (long) REST * events;
    }
    all.clear();
    openBatches.clear();
    batches.clear();
    Arrays.fill(found, null);
    events = 0;
    speculativeBytes = 0;
  }
}
