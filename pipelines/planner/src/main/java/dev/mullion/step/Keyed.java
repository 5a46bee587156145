package dev.mullion.step;

import dev.mullion.column.ColumnBatch;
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
 */
public final class Keyed<T> {
  private final Key key;
  private final T value;

  // The row itself or its place in a batch, if it can come out again, as a result or as late.
  private final @Nullable Row kept;
  private final @Nullable ColumnBatch batch;
  private final int record;

  public Keyed(Key key, T value, @Nullable Row kept) {
    this(key, value, kept, null, 0);
  }

  Keyed(Key key, T value, ColumnBatch batch, int record) {
    this(key, value, null, batch, record);
  }

  private Keyed(Key key, T value, @Nullable Row kept, @Nullable ColumnBatch batch, int record) {
    this.key = key;
    this.value = value;
    this.kept = kept;
    this.batch = batch;
    this.record = record;
  }

  public Key key() {
    return key;
  }

  /** What the operation needs of the row. */
  public T value() {
    return value;
  }

  public Row row() {
    return Objects.requireNonNull(kept());
  }

  private @Nullable Row kept() {
    return batch == null ? kept : batch.row(record);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Keyed<?> that
        && key.equals(that.key)
        && Objects.equals(value, that.value)
        && Objects.equals(kept(), that.kept());
  }

  @Override
  public int hashCode() {
    return Objects.hash(key, value, kept());
  }

  /** Savepoints hold this encoding, and the name of the coder's class. */
  public static <T> Coder<Keyed<T>> coder(Coder<T> valueCoder) {
    return new KeyedCoder<>(valueCoder);
  }

  private static final class KeyedCoder<T> extends ValueHolderCoder<Keyed<T>, T> {
    private static final long serialVersionUID = 1;

    /**
     * It remembers the last layout. Savepoints hold this class's fields, so it is not one of those.
     */
    private transient @Nullable RowCoder rows;

    KeyedCoder(Coder<T> valueCoder) {
      super(valueCoder);
    }

    @Override
    public void encode(Keyed<T> keyed, OutputStream out) throws IOException {
      Key.coder().encode(keyed.key, out);
      valueCoder().encode(keyed.value, out);
      out.write(keyed.kept == null && keyed.batch == null ? 0 : 1);
      if (keyed.batch != null) {
        keyed.batch.encodeRow(keyed.record, out);
      } else if (keyed.kept != null) {
        RowCoder.of().encode(keyed.kept, out);
      }
    }

    @Override
    public Keyed<T> decode(InputStream in) throws IOException {
      RowCoder coder = rows == null ? RowCoder.of() : rows;
      rows = coder;
      return new Keyed<>(
          Key.coder().decode(in),
          valueCoder().decode(in),
          in.read() == 1 ? coder.decode(in) : null);
    }
  }
}
