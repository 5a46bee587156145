package dev.mullion.transforms.accumulator;

import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.Nullable;

/** The input at one end of event order. */
@Internal
public final class End implements AggregateState {
  private final ValueKind kind;

  /** -1 for the first, and 1 for the last. */
  private final int direction;

  private @Nullable Placed held;

  End(ValueKind kind, int direction) {
    this.kind = kind;
    this.direction = direction;
  }

  public @Nullable Object value() {
    return held == null ? null : held.value();
  }

  @Override
  public void add(Object input, Event<?> event) {
    offer(Placed.of(input, event));
  }

  @Override
  public void merge(AggregateState other) {
    offer(((End) other).held);
  }

  private void offer(@Nullable Placed offered) {
    if (offered != null
        && (held == null || Integer.signum(offered.compareTo(held, kind)) == direction)) {
      held = offered;
    }
  }

  @Override
  public void encode(OutputStream out) throws IOException {
    out.write(held == null ? 0 : 1);
    if (held != null) {
      held.encode(kind, out);
    }
  }

  @Override
  public void decode(InputStream in) throws IOException {
    held = Wire.readByte(in) == 0 ? null : Placed.decode(kind, in);
  }
}
