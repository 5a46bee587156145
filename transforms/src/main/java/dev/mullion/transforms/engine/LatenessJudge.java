package dev.mullion.transforms.engine;

import static dev.mullion.transforms.engine.KeyMachine.END;
import static java.util.Objects.requireNonNull;

import dev.mullion.transforms.engine.Operation.Verdict;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Timing;
import dev.mullion.transforms.store.Agenda;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import dev.mullion.transforms.store.CellId;
import dev.mullion.transforms.store.Records;
import java.util.ArrayList;
import java.util.List;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Judges each record that reaches a shard: it is queued, handed to its machine, or reported late.
 */
final class LatenessJudge<K, V, O> {
  /** About what a key costs in state, with its cell, its id and its wake-up. */
  private static final int BYTES_PER_KEY = 200;

  private final Plan<K, V, O> plan;
  private final Operation<K, V, O> operation;
  private final Shard<K, V, O> shard;
  private final Agenda agenda;
  private final Envelope envelope = new Envelope();
  private final ByteSink restamped = new ByteSink();
  private final @Nullable Slicing<V, ?> slicing;
  private long watermark;
  private boolean putsOff;

  LatenessJudge(Plan<K, V, O> plan, Shard<K, V, O> shard, Agenda agenda) {
    this.plan = plan;
    this.operation = plan.operation();
    this.shard = shard;
    this.agenda = agenda;
    this.slicing = operation.slicing();
  }

  /** Returns how many events were wholly taken, as does each method below. */
  long admit(byte[] block) {
    watermark = shard.watermark();
    putsOff =
        slicing != null
            && !plan.isBatch()
            && agenda.bytes() < (long) BYTES_PER_KEY * shard.keyCount();
    boolean restamps = plan.stampsOnArrival() && watermark != END;
    agenda.expect(block.length);
    long used = 0;
    for (Records record = new Records(block); record.next(); ) {
      envelope.readHead(record.due(), record.body());
      if (restamps) {
        agenda.add(record, watermark);
        used++;
      } else if (envelope.kind == Envelope.SPECULATIVE) {
        used += admitSpeculative(record);
      } else if (envelope.kind == Envelope.PARTIAL) {
        used += admitPartial(record);
      } else {
        used += admitEvent(record);
      }
    }
    return used;
  }

  private long admitPartial(Records record) {
    if (record.due() < watermark) {
      throw new IllegalStateException(
          "the source's watermark passed the watermark that it stamped on its events, at "
              + Instant.ofEpochMilli(envelope.time)
              + "; such a source must declare Timing.Kind.FINITE or LIVE");
    }
    agenda.add(record);
    return envelope.count;
  }

  private long admitSpeculative(Records batch) {
    Records partial = new Records(batch.body().readFramed());
    if (batch.due() <= watermark) {
      return admitOneByOne(partial, batch.body());
    }
    long used = 0;
    while (partial.next()) {
      envelope.readHead(partial.due(), partial.body());
      used += envelope.count;
      if (putsOff && batch.due() - 1 <= Event.MAX_TIME) {
        restamped.reset();
        Envelope.writePartialHead(batch.due() - 1, envelope.time, envelope.count, restamped);
        partial.copyUnreadTo(restamped);
        agenda.add(batch.due() - 1, restamped);
      } else if (partial.due() >= watermark) {
        agenda.add(partial);
      } else {
        shard.deliverPartial(partial.body().readCellId(), envelope.time, partial.body());
      }
    }
    return used;
  }

  /** Judges the events of a speculative batch that came after its first window's end. */
  private long admitOneByOne(Records partial, ByteSource events) {
    List<CellId> ids = new ArrayList<>();
    long count = 0;
    while (partial.next()) {
      envelope.readHead(partial.due(), partial.body());
      count += envelope.count;
      ids.add(partial.body().readCellId());
    }
    long used = 0;
    for (long time = 0; count > 0; count--) {
      CellId id = ids.get(events.readInt());
      Event<V> event = envelope.readSpeculative(time, events, plan.valueCoder());
      time = event.time();
      used += admitNow(id, event, judge(time, watermark));
    }
    return used;
  }

  private long admitEvent(Records record) {
    long seen = Math.max(watermark, envelope.watermark);
    Verdict verdict = judge(envelope.time, seen);
    boolean waits =
        verdict != Verdict.LATE
            && record.due() >= watermark
            && (envelope.kind == Envelope.STAMPED || !operation.takesOnArrival());
    if (waits && verdict == Verdict.TAKEN && putsOff && putOff(record, seen)) {
      return 1;
    }
    if (waits) {
      agenda.add(record);
      if (verdict == Verdict.TAKEN) {
        return 1;
      }
    }
    CellId id = record.body().readCellId();
    Event<V> event = envelope.readEvent(record.body(), plan.valueCoder());
    if (waits) {
      reportLate(id, event, verdict);
      return 0;
    }
    return admitNow(id, event, verdict);
  }

  /**
   * Lets an event wait, undecoded, until just before its first window fires. When keys are many and
   * each has few events, that takes no more state than aggregating them as they come, and spares a
   * write of the key's cell for every event.
   */
  private boolean putOff(Records record, long seen) {
    long due = requireNonNull(slicing).sliceAt().apply(envelope.time).firstEnd() - 1;
    if (due < seen || due > Event.MAX_TIME) {
      return false;
    }
    restamped.reset();
    Envelope.writeStampedHead(due, envelope.time, due, restamped);
    record.copyUnreadTo(restamped);
    agenda.add(due, restamped);
    return true;
  }

  private long admitNow(CellId id, Event<V> event, Verdict verdict) {
    if (verdict != Verdict.TAKEN && takesAll()) {
      shard.deliver(id, Event.live(event.value(), watermark, event.position().withNanos(0)));
      return 1;
    }
    if (verdict != Verdict.LATE) {
      shard.deliver(id, event);
    }
    if (verdict == Verdict.TAKEN) {
      return 1;
    }
    reportLate(id, event, verdict);
    return 0;
  }

  /**
   * On the wall clock, an event that no watermark waited for counts at its arrival. Such are a
   * join's rows from a stateless step, and the count windows that the end of a live input finishes.
   */
  private boolean takesAll() {
    return plan.timing().clock() == Timing.Clock.WALL && watermark != END;
  }

  private Verdict judge(long time, long seen) {
    return seen == END ? Verdict.LATE : operation.judge(time, seen);
  }

  private void reportLate(CellId id, Event<V> event, Verdict verdict) {
    long seen = Math.max(watermark, event.watermark());
    shard
        .output()
        .late(
            shard.resultOf(id.key(plan.keyCoder()), event.value(), seen, event.position()),
            Instant.ofEpochMilli(event.time()),
            Instant.ofEpochMilli(Times.clamp(seen)),
            verdict != Verdict.LATE);
  }
}
