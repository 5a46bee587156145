package dev.mullion.transforms.engine;

import static dev.mullion.transforms.engine.KeyMachine.END;
import static dev.mullion.transforms.engine.KeyMachine.NEVER;

import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.store.Agenda;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import dev.mullion.transforms.store.CellId;
import dev.mullion.transforms.store.Cells;
import dev.mullion.transforms.store.PageStore;
import dev.mullion.transforms.store.Records;
import dev.mullion.transforms.store.SortedRecords;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;
import org.apache.beam.sdk.values.KV;

/**
 * Runs the machines of the keys that hash to one shard.
 *
 * <p>Events and wake-ups wait in one {@link Agenda}. When the watermark moves, the shard replays
 * the stretch that it moved over, instant by instant. That takes the place of a Beam timer for each
 * key and window, and of a sort of the input.
 */
final class Shard<K, V, O> {
  /** The heap that the objects of a shard with no keys take. */
  private static final int EMPTY_WEIGHT = 1_000;

  private record Arrival<V>(CellId key, Event<V> event) {}

  private final Plan<K, V, O> plan;
  private final Operation<K, V, O> operation;
  private final ShardOutput<K, V, O> output;
  private final LongUnaryOperator allowance;
  private final boolean stampsResults;

  private final Keys<K, V, O> keys;
  private final PageStore pages;
  private final Agenda agenda;
  private final Agenda alarms;
  private final LatenessJudge<K, V, O> judge;

  /** Saved, because a runner's watermark starts again from the beginning after a restore. */
  private long watermark = Event.MIN_TIME;

  private long wallClock;

  /** How many keys have lately woken together. Only a hint, and so not saved. */
  private int keysPerWake;

  /** The time of the stored wake-ups that are being played, or NEVER. */
  private long wakingAt = NEVER;

  /** What the keys may weigh before the shard must ask for more. */
  private long ceiling;

  /** Wake-ups asked for since the last commit. Most are due before it, and never reach state. */
  private final TreeMap<Long, List<KeySlot<K, V, O>>> wakes = new TreeMap<>();

  private final List<KeySlot<K, V, O>> wakingThisInstant = new ArrayList<>();
  private final List<Arrival<V>> tied = new ArrayList<>();
  private List<CellId> storedWakes = new ArrayList<>();
  private final Envelope envelope = new Envelope();
  private final ByteSink scratch = new ByteSink();

  /**
   * Creates a shard with no state.
   *
   * @param allowance as {@link MemoryBudget.Lease#resize}
   */
  Shard(Plan<K, V, O> plan, Cells cells, ShardOutput<K, V, O> output, LongUnaryOperator allowance) {
    this.plan = plan;
    this.operation = plan.operation();
    this.output = output;
    this.allowance = allowance;
    this.stampsResults = plan.outputTiming().isRepeatable();
    this.pages = new PageStore(cells);
    this.agenda = new Agenda(cells, CellId.Kind.AGENDA);
    this.alarms = new Agenda(cells, CellId.Kind.ALARMS);
    this.judge = new LatenessJudge<>(plan, this, agenda);
    this.keys = new Keys<>(cells, pages, id -> new KeySlot<>(id, this, plan));
  }

  /** Begins a call of a shard that was cached. */
  void resume() {
    keys.beginCall();
    ceiling = keys.weight();
  }

  /** Does all that is due by these clocks. A watermark of {@link KeyMachine#END} ends the input. */
  void advance(long newWatermark, long newWallClock) {
    wallClock = newWallClock;
    long target = Math.max(watermark, newWatermark);
    for (SortedRecords due = agenda.takeBefore(target);
        due != null;
        due = agenda.takeBefore(target)) {
      while (due.hasNext()) {
        playInstant(due);
      }
      wakeUntil(Math.min(target, agenda.earliest()));
      limitMemory();
    }
    wakeUntil(target);
    if (target == END) {
      finish();
    } else {
      ringAlarms(wallClock + 1);
    }
  }

  /** Takes a block from the shuffle. */
  void receive(byte[] block) {
    output.used(judge.admit(block));
    wakeUntil(watermark);
  }

  private void playInstant(SortedRecords due) {
    long instant = due.nextDue();
    wakeUntil(instant);
    boolean ordered = operation.needsOrder() || operation.takesOnArrival() || operation.revises();
    while (due.hasNext() && due.nextDue() == instant) {
      ByteSource body = due.next().body();
      envelope.readHead(instant, body);
      CellId id = body.readCellId();
      if (envelope.kind == Envelope.WAKE) {
        storedWakes.add(id);
      } else if (envelope.kind == Envelope.PARTIAL) {
        deliverPartial(id, envelope.time, body);
      } else if (ordered && (!tied.isEmpty() || (due.hasNext() && due.nextDue() == instant))) {
        tied.add(new Arrival<>(id, envelope.readEvent(body, plan.valueCoder())));
      } else {
        deliver(id, envelope.readEvent(body, plan.valueCoder()));
      }
    }
    if (!tied.isEmpty()) {
      tied.sort(Comparator.comparing(arrival -> arrival.event().position()));
      tied.forEach(arrival -> deliver(arrival.key(), arrival.event()));
      tied.clear();
    }
    if (!storedWakes.isEmpty()) {
      wakeStored(instant + 1, !due.hasNext());
    }
  }

  /**
   * Wakes keys one by one, since all of a shard's may be due at once. A commit on the way moves
   * wake-ups to the agenda, so is safe only if nothing later has been taken from it.
   */
  private void wakeStored(long time, boolean mayCommit) {
    wakeUntil(time);
    keysPerWake = Math.max(keysPerWake, storedWakes.size());
    wakingAt = time;
    for (CellId id : storedWakes) {
      KeySlot<K, V, O> slot = keys.find(id);
      if (slot != null && slot.queuedWake == time) {
        wakeOrPutOff(slot);
      }
      if (mayCommit) {
        limitMemory();
      }
    }
    wakingAt = NEVER;
    storedWakes = new ArrayList<>(1);
  }

  /**
   * A wake-up that comes too soon only moves to the time that the machine now wants. The key's cell
   * implies that time, and so is not written again; see {@link KeySlot#read}.
   */
  private void wakeOrPutOff(KeySlot<K, V, O> slot) {
    long wakeTime = slot.machine.wakeTime();
    if (wakeTime > watermark && wakeTime < END) {
      slot.queuedWake = wakeTime;
      enqueue(slot);
    } else {
      slot.queuedWake = NEVER;
      wake(slot);
    }
  }

  /** Whether the wake-ups that were queued for {@code time} have all been played. */
  boolean hasWoken(long time) {
    return time <= watermark && time != wakingAt;
  }

  void deliverPartial(CellId id, long time, ByteSource partial) {
    KeySlot<K, V, O> slot = keys.findOrCreate(id);
    slot.machine.onPartial(time, partial);
    settle(slot);
  }

  void deliver(CellId id, Event<V> event) {
    KeySlot<K, V, O> slot = keys.findOrCreate(id);
    slot.machine.onEvent(event);
    settle(slot);
  }

  /** Moves the watermark to {@code target}, stopping at each wake-up on the way. */
  private void wakeUntil(long target) {
    if (!wakingThisInstant.isEmpty()) {
      watermark = Math.max(watermark, Math.min(target, watermark + 1));
      List<KeySlot<K, V, O>> slots = List.copyOf(wakingThisInstant);
      wakingThisInstant.clear();
      keysPerWake = Math.max(slots.size(), keysPerWake / 2);
      for (KeySlot<K, V, O> slot : slots) {
        if (slot.wakesThisInstant) {
          slot.wakesThisInstant = false;
          wake(slot);
        }
      }
    }
    while (!wakes.isEmpty() && wakes.firstKey() <= target) {
      Map.Entry<Long, List<KeySlot<K, V, O>>> due = wakes.pollFirstEntry();
      long time = due.getKey();
      keysPerWake = Math.max(due.getValue().size(), keysPerWake / 2);
      watermark = Math.max(watermark, time);
      for (KeySlot<K, V, O> slot : due.getValue()) {
        if (slot.queuedWake == time) {
          slot.queuedWake = NEVER;
          wake(slot);
        }
      }
    }
    watermark = Math.max(watermark, target);
  }

  private void wake(KeySlot<K, V, O> slot) {
    while (slot.machine.wakeTime() <= watermark) {
      slot.machine.onWake();
    }
    schedule(slot, slot.machine.wakeTime());
  }

  /** Takes note of what a machine wants after it was given something. */
  private void settle(KeySlot<K, V, O> slot) {
    long wakeTime = slot.machine.wakeTime();
    if (wakeTime > watermark + 1) {
      schedule(slot, wakeTime);
    } else if (!slot.wakesThisInstant) {
      // Kept apart so that a machine which answers at every instant keeps its one queued wake-up.
      slot.wakesThisInstant = true;
      wakingThisInstant.add(slot);
    }
  }

  private void schedule(KeySlot<K, V, O> slot, long wakeTime) {
    if (wakeTime == NEVER) {
      slot.queuedWake = NEVER;
      slot.wakesThisInstant = false;
      keys.delete(slot);
      return;
    }
    keys.markChanged(slot);
    // A wake-up that is put off stays queued, and is queued again when it comes: one entry a key.
    if (wakeTime < slot.queuedWake && wakeTime != END) {
      slot.queuedWake = wakeTime;
      enqueue(slot);
    }
    long alarmTime = slot.machine.alarmTime();
    if (alarmTime < slot.queuedAlarm && !plan.isBatch()) {
      slot.queuedAlarm = alarmTime;
      addWake(alarms, alarmTime, slot);
    }
  }

  private void enqueue(KeySlot<K, V, O> slot) {
    wakes.computeIfAbsent(slot.queuedWake, time -> new ArrayList<>(1)).add(slot);
  }

  private void addWake(Agenda target, long due, KeySlot<K, V, O> slot) {
    Envelope.writeWake(slot.id, scratch);
    target.add(due, scratch);
    scratch.reset();
  }

  private void ringAlarms(long before) {
    for (SortedRecords due = alarms.takeBefore(before);
        due != null;
        due = alarms.takeBefore(before)) {
      while (due.hasNext()) {
        Records record = due.next();
        envelope.readHead(record.due(), record.body());
        KeySlot<K, V, O> slot = keys.find(record.body().readCellId());
        if (slot != null && slot.queuedAlarm == record.due()) {
          slot.queuedAlarm = NEVER;
          if (slot.machine.alarmTime() <= wallClock) {
            slot.machine.onAlarm();
          }
          wake(slot);
        }
      }
      limitMemory();
    }
  }

  private void finish() {
    for (CellId id : keys.ids()) {
      wake(keys.findOrCreate(id));
      limitMemory();
    }
    ringAlarms(NEVER);
  }

  private void limitMemory() {
    keys.releaseDeleted();
    pages.releaseDeleted();
    if (keys.weight() > ceiling) {
      long allowed = allowance.applyAsLong(weight());
      // The buffers cannot be trimmed, and must not leave so little that every key costs a commit.
      ceiling = Math.max(allowed - bufferWeight(), allowed / 2);
      if (keys.weight() > ceiling) {
        commit();
        keys.trimTo(ceiling / 2);
      }
    }
  }

  /** Writes all changed keys and pages, and queues the wake-ups that are still to come. */
  void commit() {
    wakes.forEach(
        (time, slots) -> {
          for (KeySlot<K, V, O> slot : slots) {
            if (slot.queuedWake == time) {
              addWake(agenda, time - 1, slot);
            }
          }
        });
    wakes.clear();
    keys.commit(scratch);
    pages.commit(scratch);
  }

  /** Lets go of keys until it weighs {@code bytes}, if it can; only right after a commit. */
  void trimTo(long bytes) {
    keys.trimTo(bytes - bufferWeight());
  }

  /** A guess at the heap that the decoded state takes. */
  long weight() {
    return keys.weight() + bufferWeight();
  }

  private long bufferWeight() {
    return EMPTY_WEIGHT + agenda.weight() + alarms.weight() + scratch.capacity();
  }

  /** After a commit: the watermark must pass this for there to be work, or it is NEVER. */
  long nextDue() {
    return agenda.earliest();
  }

  /** After a commit: the wall-clock time of the next alarm, or NEVER. */
  long nextAlarm() {
    return alarms.earliest();
  }

  boolean isEmpty() {
    return keys.isEmpty() && agenda.earliest() == Agenda.NOTHING;
  }

  void writeHeader(ByteSink out) {
    out.writeLong(watermark);
    keys.write(out);
    pages.write(out);
    agenda.write(out);
    alarms.write(out);
  }

  void readHeader(ByteSource in) {
    watermark = in.readLong();
    keys.read(in);
    pages.read(in);
    agenda.read(in);
    alarms.read(in);
  }

  long watermark() {
    return watermark;
  }

  /** How many keys it has, or had when they last woke together. */
  long keyCount() {
    return Math.max(keysPerWake, keys.size());
  }

  long wallClock() {
    return wallClock;
  }

  PageStore pageStore() {
    return pages;
  }

  ShardOutput<K, V, O> output() {
    return output;
  }

  <T> Event<KV<K, T>> resultOf(K key, T value, long time, Position position) {
    long clamped = Times.clamp(time);
    return new Event<>(
        KV.of(key, value), clamped, position, stampsResults ? clamped : Event.UNSTAMPED);
  }

  /** An early pane is stamped with its own moment, so that a replay ranks panes in their order. */
  Event<KV<K, O>> paneOf(K key, O value, long time, Position position) {
    long stamp = stampsResults ? Times.clamp(Math.min(time, watermark)) : Event.UNSTAMPED;
    return new Event<>(KV.of(key, value), Times.clamp(time), position, stamp);
  }
}
