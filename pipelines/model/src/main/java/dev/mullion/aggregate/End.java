package dev.mullion.aggregate;

import dev.mullion.row.Wire;
import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** The input at one end of event order. */
abstract sealed class End implements State {
  private @Nullable Placed held;

  static final class First extends End {
    @Override
    boolean beats(Placed offered, Placed held) {
      return offered.compareTo(held) < 0;
    }
  }

  static final class Last extends End {
    @Override
    boolean beats(Placed offered, Placed held) {
      return offered.compareTo(held) > 0;
    }
  }

  abstract boolean beats(Placed offered, Placed held);

  @Nullable Object value() {
    return held == null ? null : held.value();
  }

  @Override
  public void add(Object input, Event<?> event) {
    offer(Placed.of(input, event));
  }

  @Override
  public void merge(State other) {
    offer(((End) other).held);
  }

  private void offer(@Nullable Placed offered) {
    if (offered != null && (held == null || beats(offered, held))) {
      held = offered;
    }
  }

  @Override
  public void encode(OutputStream out) throws IOException {
    out.write(held == null ? 0 : 1);
    if (held != null) {
      held.encode(out);
    }
  }

  @Override
  public void decode(InputStream in) throws IOException {
    held = Wire.readByte(in) == 0 ? null : Placed.decode(in);
  }
}
