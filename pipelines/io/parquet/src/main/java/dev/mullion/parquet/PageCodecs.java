package dev.mullion.parquet;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import net.jpountz.lz4.LZ4Factory;
import org.apache.parquet.format.CompressionCodec;
import org.brotli.dec.BrotliInputStream;
import org.xerial.snappy.Snappy;

/** Decompresses a page into exactly the room that its header asked for. */
final class PageCodecs {
  private PageCodecs() {}

  /** Works on both arrays from {@code start} to their ends. */
  static void decompress(CompressionCodec codec, byte[] from, byte[] to, int start)
      throws IOException {
    if (codec == CompressionCodec.LZO) {
      throw new IOException(
          "the Parquet file is compressed with LZO, which cannot be read; write it with Snappy or zstd");
    }
    int stored = from.length - start;
    int size = to.length - start;
    long found;
    try {
      found =
          switch (codec) {
            // Snappy's native code writes as much as the data says, whatever room there is.
            case SNAPPY ->
                Snappy.uncompressedLength(from, start, stored) == size
                    ? Snappy.uncompress(from, start, stored, to, start)
                    : -1;
            case ZSTD -> Zstd.decompressByteArray(to, start, size, from, start, stored);
            case GZIP ->
                fill(new GZIPInputStream(new ByteArrayInputStream(from, start, stored)), to, start);
            case BROTLI ->
                fill(
                    new BrotliInputStream(new ByteArrayInputStream(from, start, stored)),
                    to,
                    start);
            case LZ4 -> hadoopLz4(ByteBuffer.wrap(from, start, stored), to, start);
            default -> lz4(from, start, stored, to, start);
          };
    } catch (IOException | RuntimeException e) {
      throw new DamagedParquetException("a page cannot be decompressed", e);
    }
    if (found != size) {
      throw new DamagedParquetException("a page does not expand to the size that it states");
    }
  }

  private static int fill(InputStream in, byte[] to, int start) throws IOException {
    try (in) {
      int count = in.readNBytes(to, start, to.length - start);
      return in.read() < 0 ? count : -1;
    }
  }

  private static int lz4(byte[] from, int start, int length, byte[] to, int at) {
    return LZ4Factory.safeInstance().safeDecompressor().decompress(from, start, length, to, at);
  }

  /** Hadoop puts two lengths before each block. Early Arrow wrote a bare block under this name. */
  @SuppressWarnings("ByteBufferBackingArray") // The buffer wraps a whole array.
  private static int hadoopLz4(ByteBuffer from, byte[] to, int start) {
    if (from.remaining() < 2 * Integer.BYTES
        || Integer.compareUnsigned(from.getInt(start), to.length - start) > 0) {
      return lz4(from.array(), start, from.remaining(), to, start);
    }
    int at = start;
    while (from.hasRemaining()) {
      int end = at + from.getInt();
      do {
        int length = from.getInt();
        at += lz4(from.array(), from.position(), length, to, at);
        from.position(from.position() + length);
      } while (at < end);
    }
    return at - start;
  }
}
