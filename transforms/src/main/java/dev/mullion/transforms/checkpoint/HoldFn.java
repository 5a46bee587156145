package dev.mullion.transforms.checkpoint;

import dev.mullion.transforms.event.Event;
import java.util.List;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.transforms.DoFn;

/**
 * Marks the place of an {@link UntilCheckpoint}, and runs only where there are no checkpoints.
 * Savepoints hold this class's name, as part of its transform's.
 */
@Internal
public final class HoldFn<T> extends DoFn<List<Event<T>>, List<Event<T>>> {
  private final Coder<List<Event<T>>> coder;

  HoldFn(Coder<List<Event<T>>> coder) {
    this.coder = coder;
  }

  public Coder<List<Event<T>>> coder() {
    return coder;
  }

  @ProcessElement
  public void passOn(@Element List<Event<T>> batch, OutputReceiver<List<Event<T>>> out) {
    out.output(batch);
  }
}
