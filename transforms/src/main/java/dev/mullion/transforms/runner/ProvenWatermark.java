package dev.mullion.transforms.runner;

import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import org.apache.beam.sdk.annotations.Internal;

/**
 * A shard's input watermark, as far as its own timer has proved it.
 *
 * <p>A timer that fires proves that the watermark has passed its time. An event is judged by what
 * was proved before it came, because a later proof may be of a later move. So the proven watermark
 * can trail the runner's but never leads it, and the shard must hold its output watermark there.
 *
 * <p>A {@link WatermarkSearch} says which time is worth a timer. That is no proof, since its hint
 * may overtake events that are on their way to the shard.
 */
@Internal
public final class ProvenWatermark {
  private long watermark = Event.MIN_TIME;
  private long hint = Event.MIN_TIME;
  private long timer = Event.MAX_TIME;

  public long watermark() {
    return watermark;
  }

  /** Takes note that the shard's timer for {@code time} has fired. */
  public void fired(long time) {
    watermark = Math.max(watermark, time + 1);
    timer = Event.MAX_TIME;
  }

  /** Takes note that the search's timer for {@code time} has fired. */
  public void hinted(long time) {
    hint = Math.max(hint, time);
  }

  /**
   * The time to set the shard's timer for, if it has work once the watermark passes {@code due}. A
   * hint goes first, as it proves more in one step. A timer is never put off, or a shard that stays
   * behind the search would never see one fire.
   */
  public long nextTimer(long due) {
    boolean hasHint = hint > Event.MIN_TIME && hint >= watermark;
    timer = Math.min(timer, hasHint ? hint : Math.max(due, watermark));
    return timer;
  }

  public void write(ByteSink out) {
    out.writeLong(watermark);
    out.writeLong(hint);
    out.writeLong(timer);
  }

  public void read(ByteSource in) {
    watermark = in.readLong();
    hint = in.readLong();
    timer = in.readLong();
  }
}
