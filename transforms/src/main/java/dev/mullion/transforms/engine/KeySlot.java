package dev.mullion.transforms.engine;

import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import dev.mullion.transforms.store.CellId;
import dev.mullion.transforms.store.Pages;
import org.jspecify.annotations.Nullable;

/** One key in memory: its machine, and what the engine has promised that machine. */
final class KeySlot<K, V, O> implements KeyContext<K, O> {
  final CellId id;
  final KeyMachine<V> machine;
  final Pages pages;

  // The wake-up and alarm that count. Any other in an agenda is stale, and is ignored when due.
  long queuedWake = KeyMachine.NEVER;
  long queuedAlarm = KeyMachine.NEVER;

  boolean wakesThisInstant;
  boolean changed;
  boolean stored;

  /** Whether it was used again since it was loaded, or since eviction last passed it over. */
  boolean reused;

  /** Whether it has been deleted or evicted. */
  boolean gone;

  int weight;

  private final Shard<K, V, O> shard;
  private final K key;
  private @Nullable Position position;

  KeySlot(CellId id, Shard<K, V, O> shard, Plan<K, V, O> plan) {
    this.id = id;
    this.shard = shard;
    this.pages = new Pages(shard.pageStore());
    this.key = id.key(plan.keyCoder());
    this.machine = plan.operation().newMachine(this);
  }

  @Override
  public K key() {
    return key;
  }

  @Override
  public Position keyPosition() {
    if (position == null) {
      position = Position.NONE.then(id.toByteArray());
    }
    return position;
  }

  @Override
  public long watermark() {
    return shard.watermark();
  }

  @Override
  public long wallClock() {
    return shard.wallClock();
  }

  @Override
  public Pages pages() {
    return pages;
  }

  @Override
  public void emitFinal(O result, long time, Position at) {
    shard.output().finalResult(shard.resultOf(key, result, time, at));
  }

  @Override
  public void emitPane(O result, long time, Position at) {
    shard.output().pane(shard.paneOf(key, result, time, at));
  }

  @Override
  public void countUnmatched() {
    shard.output().unmatched();
  }

  void write(ByteSink out) {
    Times.write(queuedWake, out);
    Times.write(queuedAlarm, out);
    machine.write(out);
  }

  /** A stored wake-up that has been played was put off to the time that the machine wanted. */
  void read(ByteSource in) {
    queuedWake = Times.read(in);
    queuedAlarm = Times.read(in);
    machine.read(in);
    if (shard.hasWoken(queuedWake)) {
      queuedWake = machine.wakeTime();
    }
  }
}
