package dev.mullion.step;

import dev.mullion.row.Key;
import dev.mullion.row.Row;
import dev.mullion.row.RowCoder;
import dev.mullion.transforms.event.ValueHolderCoder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Objects;
import org.apache.beam.sdk.coders.Coder;
import org.jspecify.annotations.Nullable;

/**
 * A row made ready for a stateful step. The user's expressions have all been evaluated, so nothing
 * past the shuffle can reject it.
 *
 * @param value what the operation needs of the row
 * @param kept the row itself, if it can come out again, as a result or as a late event
 */
public record Keyed<T>(Key key, T value, @Nullable Row kept) {
  public Row row() {
    return Objects.requireNonNull(kept);
  }

  /** Savepoints hold this encoding, and the name of the coder's class. */
  public static <T> Coder<Keyed<T>> coder(Coder<T> valueCoder) {
    return new KeyedCoder<>(valueCoder);
  }

  private static final class KeyedCoder<T> extends ValueHolderCoder<Keyed<T>, T> {
    private static final long serialVersionUID = 1;

    KeyedCoder(Coder<T> valueCoder) {
      super(valueCoder);
    }

    @Override
    public void encode(Keyed<T> keyed, OutputStream out) throws IOException {
      Key.coder().encode(keyed.key, out);
      valueCoder().encode(keyed.value, out);
      out.write(keyed.kept == null ? 0 : 1);
      if (keyed.kept != null) {
        RowCoder.of().encode(keyed.kept, out);
      }
    }

    @Override
    public Keyed<T> decode(InputStream in) throws IOException {
      return new Keyed<>(
          Key.coder().decode(in),
          valueCoder().decode(in),
          in.read() == 1 ? RowCoder.of().decode(in) : null);
    }
  }
}
