package dev.mullion.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.format.SchemaElement;

/** The values that a column's pages give by number, in the form of {@link PageValues}. */
final class ValueDictionary {
  private final long[] raws;
  private final byte[] bytes;
  private int[] numbers = {};

  private ValueDictionary(long[] raws, byte[] bytes) {
    this.raws = raws;
    this.bytes = bytes;
  }

  static ValueDictionary read(
      SchemaElement column, ByteBuffer page, int size, PageMemory.Share memory) throws IOException {
    if (size < 0 || size > (long) page.remaining() * Byte.SIZE) {
      throw new DamagedParquetException("a dictionary claims more values than it can hold");
    }
    memory.add((long) size * Long.BYTES);
    long[] raws = new long[size];
    return new ValueDictionary(raws, PageValues.plain(column, page).read(raws, size));
  }

  /** False and true, which a page gives as 0 and 1. */
  static ValueDictionary ofTruths() {
    return new ValueDictionary(new long[] {0, 1}, new byte[0]);
  }

  PageValues lookUp(PackedInts page) {
    return (into, count) -> {
      if (numbers.length < count) {
        numbers = new int[into.length];
      }
      page.read(numbers, count);
      for (int i = 0; i < count; i++) {
        into[i] = raws[numbers[i]];
      }
      return bytes;
    };
  }
}
