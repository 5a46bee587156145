package dev.mullion.transforms.engine;

import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.Records;
import org.apache.beam.sdk.coders.Coder;

/**
 * An {@link Envelope#SPECULATIVE} in the making: the live events of one shard in one slice, which
 * are on time or not together. All its keys write to one buffer, which therefore stays in the CPU's
 * cache.
 */
final class SpeculativeBatch {
  private static final int MAX_BYTES = 128 << 10;

  final int shard;
  final long firstEnd;
  private final ByteSink partials = new ByteSink();
  private final ByteSink events = new ByteSink();
  private int partialCount;
  private long lastTime;

  SpeculativeBatch(int shard, long firstEnd) {
    this.shard = shard;
    this.firstEnd = firstEnd;
  }

  boolean isFull() {
    return events.size() >= MAX_BYTES;
  }

  /**
   * Returns the number of a new partial aggregate. Partial aggregates must be added in the order of
   * their numbers.
   */
  int reservePartial() {
    return partialCount++;
  }

  /** Returns how many bytes the event took. */
  <V> int addEvent(int partial, long time, Position position, V value, Coder<V> coder) {
    int before = events.size();
    Envelope.writeSpeculativeHead(partial, time - lastTime, events);
    Envelope.writePayload(position, value, coder, events);
    lastTime = time;
    return events.size() - before;
  }

  void addPartial(long due, ByteSink body) {
    Records.append(due, body, partials);
  }

  void write(ByteSink out) {
    Envelope.writeSpeculative(partials, events, out);
  }
}
