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

  private static final int MAX_OFFERED_BYTES = 8 << 20;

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

  private record OfferId(int shard, long sliceStart) {}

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
  private final Map<OfferId, SpeculativeBatch> openOffers = new HashMap<>();
  private final List<SpeculativeBatch> offers = new ArrayList<>();
  private final ByteSink keyScratch = new ByteSink();
  private final ByteSink body = new ByteSink();
  private int events;
  private int offeredBytes;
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
    Aggregator<V, A, ?> fold = slicing.fold();
    for (int i = 0; i < run.size(); i++) {
      SliceAccumulator<A> partial = found[i];
      if (partial != null) {
        fold.add(partial.piece, run.event(i), Aggregator.NO_MARK);
      }
    }
  }

  /** Enters each event in its partial, and leaves that in {@link #found}; null if it has none. */
  private void assignPartials(EventBuffer<K, V> run, IntConsumer alone) {
    for (int i = 0; i < run.size(); i++) {
      Event<V> event = run.event(i);
      boolean offers = event.watermark() == Event.UNSTAMPED;
      if (!offers && (!trustsStamps || event.watermark() >= sliceAt(event.time()).firstEnd())) {
        found[i] = null;
        alone.accept(i);
        continue;
      }
      SliceAccumulator<A> partial = found[i];
      if (partial == null || !hasRoom(partial, offers)) {
        found[i] = partial = partialFor(run.key(i), identities[i], event.time(), offers);
      }
      if (partial.offer != null) {
        offeredBytes +=
            partial.offer.addEvent(
                partial.numberInOffer,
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

  private SliceAccumulator<A> partialFor(K key, Object identity, long time, boolean offers) {
    Slice slice = sliceAt(time);
    SliceAccumulator<A> partial = open.find(identity, slice.start());
    if (partial == null || !hasRoom(partial, offers)) {
      CellId id = CellId.ofKey(key, plan.keyCoder(), keyScratch).detached();
      SpeculativeBatch offer = offers ? offerFor(id, slice) : null;
      partial =
          new SliceAccumulator<>(identity, slice.start(), time, slicing.fold().empty(), id, offer);
      open.put(partial);
      all.add(partial);
    }
    return partial;
  }

  private SpeculativeBatch offerFor(CellId key, Slice slice) {
    var id = new OfferId(key.shard(plan.shards()), slice.start());
    SpeculativeBatch offer = openOffers.get(id);
    if (offer == null || offer.isFull()) {
      offer = new SpeculativeBatch(id.shard(), slice.firstEnd());
      openOffers.put(id, offer);
      offers.add(offer);
    }
    return offer;
  }

  private boolean hasRoom(SliceAccumulator<A> partial, boolean offers) {
    return !slicing.fold().isFull(partial.piece)
        && (partial.offer == null ? !offers : offers && !partial.offer.isFull());
  }

  /** A guess at the heap that a {@link #drain} would free. */
  long weight() {
    return (long) PARTIAL_WEIGHT * all.size() + 2L * offeredBytes;
  }

  boolean isFull() {
    return all.size() >= MAX_PARTIALS || events >= MAX_EVENTS || offeredBytes >= MAX_OFFERED_BYTES;
  }

  void drain(Sender sender) {
    for (SliceAccumulator<A> partial : all) {
      open.clearPlacesOf(partial);
      body.reset();
      Envelope.writePieceHead(partial.due, partial.id, partial.time, partial.piece.count(), body);
      slicing.fold().write(partial.piece, body);
      if (partial.offer == null) {
        sender.send(partial.id.shard(plan.shards()), partial.due, body);
      } else {
        partial.offer.addPiece(partial.due, body);
      }
    }
    for (SpeculativeBatch offer : offers) {
      body.reset();
      offer.write(body);
      sender.send(offer.shard, offer.firstEnd, body);
    }
    if (events < 1.5 * all.size()) {
      resting = (long) REST * events;
    }
    all.clear();
    openOffers.clear();
    offers.clear();
    Arrays.fill(found, null);
    events = 0;
    offeredBytes = 0;
  }
}
