package dev.mullion.parquet;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesReader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a page's values, each into a long: a number's bits, or the {@link #start} and {@link
 * #length} of its bytes. A page that lies ends in a {@link RuntimeException}.
 */
@SuppressWarnings("ByteBufferBackingArray") // Each page wraps a whole array.
interface PageValues {
  /** Decodes the next {@code count} values, and returns the array that their bytes are in. */
  byte[] read(long[] into, int count) throws IOException;

  static int start(long raw) {
    return (int) (raw >>> Integer.SIZE);
  }

  static int length(long raw) {
    return (int) raw;
  }

  /** Reads from the position of {@code page}, which wraps a whole array. */
  static PageValues of(
      Encoding encoding,
      SchemaElement column,
      ByteBuffer page,
      @Nullable ValueDictionary dictionary,
      PageMemory.Share memory)
      throws IOException {
    Type type = column.getType();
    boolean isInteger = type == Type.INT32 || type == Type.INT64;
    boolean isBytes = type == Type.BYTE_ARRAY || type == Type.FIXED_LEN_BYTE_ARRAY;
    if (encoding == Encoding.PLAIN) {
      return plain(column, page);
    } else if (encoding == Encoding.PLAIN_DICTIONARY || encoding == Encoding.RLE_DICTIONARY) {
      return Objects.requireNonNull(dictionary).lookUp(new PackedInts(page, page.get()));
    } else if (encoding == Encoding.RLE && type == Type.BOOLEAN) {
      return ValueDictionary.ofTruths()
          .lookUp(new PackedInts(page.position(page.position() + Integer.BYTES), 1));
    } else if (encoding == Encoding.BYTE_STREAM_SPLIT && widthOf(column) > 0) {
      memory.add(page.remaining());
      return plain(column, interleaved(page, widthOf(column)));
    } else if (encoding == Encoding.DELTA_BINARY_PACKED && isInteger) {
      ValuesReader numbers = deltas(page, memory);
      return (into, count) -> {
        for (int i = 0; i < count; i++) {
          into[i] = type == Type.INT32 ? numbers.readInteger() : numbers.readLong();
        }
        return page.array();
      };
    } else if (encoding == Encoding.DELTA_LENGTH_BYTE_ARRAY && type == Type.BYTE_ARRAY) {
      ValuesReader lengths = deltas(page, memory);
      return (into, count) -> {
        for (int i = 0; i < count; i++) {
          into[i] = slice(page, lengths.readInteger());
        }
        return page.array();
      };
    } else if (encoding == Encoding.DELTA_BYTE_ARRAY && isBytes) {
      return new Prefixed(page, widthOf(column), memory);
    }
    throw unknown(encoding);
  }

  static IOException unknown(Encoding encoding) {
    return new IOException(
        "the Parquet file has a column in the encoding "
            + encoding
            + ", which cannot be read; write it again with a current writer");
  }

  static PageValues plain(SchemaElement column, ByteBuffer page) {
    Type type = column.getType();
    if (type == Type.BOOLEAN) {
      long[] bit = {(long) page.position() * Byte.SIZE};
      return (into, count) -> {
        for (int i = 0; i < count; i++, bit[0]++) {
          into[i] = page.get((int) (bit[0] >> 3)) >> (bit[0] & 7) & 1;
        }
        return page.array();
      };
    }
    int width = widthOf(column);
    return (into, count) -> {
      if (type == Type.INT64 || type == Type.DOUBLE) {
        page.asLongBuffer().get(into, 0, count);
        page.position(page.position() + count * Long.BYTES);
      } else if (type == Type.INT32 || type == Type.FLOAT) {
        for (int i = 0; i < count; i++) {
          into[i] = page.getInt();
        }
      } else {
        for (int i = 0; i < count; i++) {
          into[i] = slice(page, width > 0 ? width : page.getInt());
        }
      }
      return page.array();
    };
  }

  /** The bytes of each value, or 0 if that is no fixed number. */
  private static int widthOf(SchemaElement column) {
    return switch (column.getType()) {
      case INT32, FLOAT -> Integer.BYTES;
      case INT64, DOUBLE -> Long.BYTES;
      case INT96 -> 12;
      case FIXED_LEN_BYTE_ARRAY -> column.getType_length();
      case BOOLEAN, BYTE_ARRAY -> 0;
    };
  }

  private static long slice(ByteBuffer page, int length) {
    int start = Objects.checkFromIndexSize(page.position(), length, page.limit());
    page.position(start + length);
    return (long) start << Integer.SIZE | length;
  }

  private static ByteBuffer interleaved(ByteBuffer streams, int width) {
    int count = streams.remaining() / width;
    byte[] plain = new byte[count * width];
    for (int stream = 0; count > 0 && stream < width; stream++) {
      for (int i = 0; i < count; i++) {
        plain[i * width + stream] = streams.get();
      }
    }
    return ByteBuffer.wrap(plain).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Passes a run of delta-encoded numbers, which the library decodes all at once. */
  private static ValuesReader deltas(ByteBuffer page, PageMemory.Share memory) throws IOException {
    ByteBuffer header = page.slice();
    long block = PackedInts.varint(header);
    long miniBlocks = PackedInts.varint(header);
    long count = PackedInts.varint(header);
    memory.add((block + miniBlocks + count) * Long.BYTES);
    ByteBufferInputStream in = ByteBufferInputStream.wrap(page.slice());
    ValuesReader reader = new DeltaBinaryPackingValuesReader();
    try {
      reader.initFromPage((int) count, in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    page.position(page.position() + (int) in.position());
    return reader;
  }

  /** Values that each begin with some bytes of the one before. */
  final class Prefixed implements PageValues {
    private final ByteBuffer page;
    private final int width;
    private final PageMemory.Share memory;
    private final ValuesReader prefixes;
    private final ValuesReader suffixes;
    private byte[] whole = {};
    private long last;

    private Prefixed(ByteBuffer page, int width, PageMemory.Share memory) throws IOException {
      this.page = page;
      this.width = width;
      this.memory = memory;
      this.prefixes = deltas(page, memory);
      this.suffixes = deltas(page, memory);
    }

    @Override
    public byte[] read(long[] into, int count) throws IOException {
      int end = 0;
      for (int i = 0; i < count; i++) {
        int prefix = Objects.checkIndex(prefixes.readInteger(), length(last) + 1);
        long suffix = slice(page, suffixes.readInteger());
        int length = prefix + length(suffix);
        if (width > 0 && length != width) {
          throw new IllegalArgumentException("a value of " + length + " bytes");
        }
        if (length > whole.length - end) {
          long grown = 2L * end + length;
          memory.add(grown - whole.length);
          whole = Arrays.copyOf(whole, (int) grown);
        }
        System.arraycopy(whole, start(last), whole, end, prefix);
        System.arraycopy(page.array(), start(suffix), whole, end + prefix, length(suffix));
        last = (long) end << Integer.SIZE | length;
        into[i] = last;
        end += length;
      }
      return whole;
    }
  }
}
