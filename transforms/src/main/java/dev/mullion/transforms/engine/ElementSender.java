package dev.mullion.transforms.engine;

import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.transforms.SerializableFunction;

/** Sends an input that has a Beam element for each event. */
@Internal
public final class ElementSender<InputT, K, V> extends Sender<InputT, K, V> {
  private static final AtomicLong LAST_BUNDLE = new AtomicLong();

  private final SerializableFunction<InputT, K> keyOf;
  private final SerializableFunction<InputT, V> valueOf;
  private transient long bundle;
  private transient long index;

  public ElementSender(
      Plan<K, V, ?> plan,
      SerializableFunction<InputT, K> keyOf,
      SerializableFunction<InputT, V> valueOf) {
    super(plan);
    this.keyOf = keyOf;
    this.valueOf = valueOf;
  }

  @Override
  public void startBundle() {
    super.startBundle();
    // Elements have no position of their own, so ties go by arrival, also across a restart.
    bundle = LAST_BUNDLE.updateAndGet(last -> Math.max(last + 1, System.currentTimeMillis() << 8));
    index = 0;
  }

  @Override
  boolean hold(InputT element, long timestamp) {
    Position position =
        plan.operation().needsOrder() ? Position.of(bundle, index++) : Position.NONE;
    long time = Times.clamp(timestamp);
    long watermark = plan.isBatch() ? time : Event.UNSTAMPED;
    return writer.hold(keyOf.apply(element), valueOf.apply(element), time, position, watermark);
  }

  @Override
  void writeHeld(BlockWriter.Outlet outlet) {
    writer.writeHeld(outlet);
  }
}
