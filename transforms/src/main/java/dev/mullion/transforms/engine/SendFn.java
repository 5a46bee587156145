package dev.mullion.transforms.engine;

import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.values.KV;
import org.joda.time.Duration;

/** Runs a {@link Sender} in Beam's bundles. */
@Internal
public final class SendFn<InputT> extends DoFn<InputT, KV<Integer, byte[]>> {
  private final Sender<InputT, ?, ?> sender;

  public SendFn(Sender<InputT, ?, ?> sender) {
    this.sender = sender;
  }

  /** For a runner's own operator to run in this function's place. */
  public Sender<InputT, ?, ?> sender() {
    return sender;
  }

  @Setup
  public void setup() {
    sender.setup();
  }

  @StartBundle
  public void startBundle() {
    sender.startBundle();
  }

  // ProcessContext, because Beam builds a new receiver for every element that asks for one.
  @ProcessElement
  public void process(ProcessContext context) {
    if (sender.take(context.element(), context.timestamp().getMillis())) {
      sender.write(context::outputWithTimestamp);
    }
  }

  @FinishBundle
  public void finishBundle(FinishBundleContext context) {
    sender.finishBundle(
        (block, timestamp) -> context.output(block, timestamp, GlobalWindow.INSTANCE));
  }

  @Override
  @SuppressWarnings("deprecation") // Beam has no other way to emit at an earlier timestamp.
  public Duration getAllowedTimestampSkew() {
    return Duration.millis(Long.MAX_VALUE);
  }
}
