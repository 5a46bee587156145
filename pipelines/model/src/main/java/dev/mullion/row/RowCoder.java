package dev.mullion.row;

import dev.mullion.transforms.accumulator.Wire;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import org.apache.beam.sdk.coders.AtomicCoder;
import org.apache.beam.sdk.coders.CoderException;
import org.jspecify.annotations.Nullable;

/**
 * Encodes a row as a version, its field names and its values. Savepoints hold this encoding, so
 * each row stands alone; the names cost one array copy to write and one comparison to read.
 */
public final class RowCoder extends AtomicCoder<Row> {
  private static final long serialVersionUID = 1;
  private static final int VERSION = 1;

  /**
   * Layouts decoded lately, by the hash of their bytes, so that rows of one shape share one.
   * Threads race here harmlessly: a layout is immutable, and a lost entry is decoded again.
   */
  private static final @Nullable Layout[] RECENT = new Layout[256];

  private transient @Nullable Layout last;

  private RowCoder() {}

  public static RowCoder of() {
    return new RowCoder();
  }

  @Override
  public void encode(Row row, OutputStream out) throws IOException {
    writeNames(row.layout(), out);
    for (int i = 0; i < row.layout().size(); i++) {
      ValueCoder.of().encode(row.get(i), out);
    }
  }

  /** Begins a row, for a caller that writes its values. */
  public static void writeNames(Layout layout, OutputStream out) throws IOException {
    out.write(VERSION);
    Wire.writeBytes(layout.encoded(), out);
  }

  @Override
  public Row decode(InputStream in) throws IOException {
    int version = Wire.readByte(in);
    if (version != VERSION) {
      throw new CoderException("a row is stored in format " + version + ", not " + VERSION);
    }
    byte[] names = Wire.readBytes(in);
    Layout layout = last;
    if (layout == null || !Arrays.equals(names, layout.encoded())) {
      layout = sharedLayout(names);
      last = layout;
    }
    @Nullable Object[] values = new Object[layout.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = ValueCoder.of().decode(in);
    }
    return Row.of(layout, values);
  }

  private static Layout sharedLayout(byte[] encoded) throws IOException {
    int slot = Math.floorMod(Arrays.hashCode(encoded), RECENT.length);
    Layout layout = RECENT[slot];
    if (layout == null || !Arrays.equals(encoded, layout.encoded())) {
      layout = Layout.decode(encoded);
      RECENT[slot] = layout;
    }
    return layout;
  }
}
