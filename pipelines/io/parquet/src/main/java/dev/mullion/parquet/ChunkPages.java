package dev.mullion.parquet;

import dev.mullion.format.ChannelRange;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SeekableByteChannel;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/** The pages of one column of one row group. */
final class ChunkPages {
  /** Some old writers left the dictionary page's header out of a chunk's size. */
  private static final int SLACK_BYTES = 100;

  private final ColumnMetaData chunk;
  private final ChannelRange in;
  private final int bufferBytes;

  ChunkPages(SeekableByteChannel channel, long dataEnd, ColumnChunk column, int readBytes)
      throws IOException {
    long start = startOf(column);
    if (!column.isSetMeta_data()
        || start < 0
        || column.getMeta_data().getTotal_compressed_size() < 0
        || column.getMeta_data().getTotal_compressed_size() > dataEnd - start) {
      throw new DamagedParquetException("a column lies outside the file");
    }
    this.chunk = column.getMeta_data();
    long end = Math.min(dataEnd, start + chunk.getTotal_compressed_size() + SLACK_BYTES);
    this.bufferBytes = (int) Math.min(readBytes, end - start);
    this.in = new ChannelRange(channel, start, end, bufferBytes);
  }

  static long startOf(ColumnChunk column) {
    if (!column.isSetMeta_data()) {
      return column.getFile_offset();
    }
    long data = column.getMeta_data().getData_page_offset();
    long dictionary = column.getMeta_data().getDictionary_page_offset();
    return dictionary > 0 && dictionary < data ? dictionary : data;
  }

  Type type() {
    return chunk.getType();
  }

  long values() {
    return chunk.getNum_values();
  }

  int bufferBytes() {
    return bufferBytes;
  }

  PageHeader nextHeader() throws IOException {
    try {
      return Util.readPageHeader(in);
    } catch (IOException | RuntimeException | StackOverflowError e) {
      // The library wraps whatever it meets, but a store that is away is no damage.
      in.rethrowFailure();
      throw new DamagedParquetException("a page's header cannot be read", e);
    }
  }

  /** What follows {@code header}, checked and decompressed. */
  ByteBuffer body(PageHeader header, PageMemory.Share memory) throws IOException {
    int stored = header.getCompressed_page_size();
    int size = header.getUncompressed_page_size();
    if (stored < 0 || size < 0 || stored > in.remaining()) {
      throw new DamagedParquetException("a page claims to be longer than its column");
    }
    memory.add(Math.max(stored, size));
    byte[] bytes = in.take(stored);
    if (header.isSetCrc()) {
      CRC32 crc = new CRC32();
      crc.update(bytes);
      if ((int) crc.getValue() != header.getCrc()) {
        throw new DamagedParquetException("a page does not match its checksum");
      }
    }
    DataPageHeaderV2 second = header.getData_page_header_v2();
    if (chunk.getCodec() != CompressionCodec.UNCOMPRESSED
        && (second == null || second.isIs_compressed())) {
      // The second kind of page keeps its levels uncompressed, in front.
      int levels =
          second == null
              ? 0
              : second.getRepetition_levels_byte_length()
                  + second.getDefinition_levels_byte_length();
      byte[] plain = new byte[size];
      System.arraycopy(bytes, 0, plain, 0, levels);
      if (levels < size) {
        PageCodecs.decompress(chunk.getCodec(), bytes, plain, levels);
      }
      bytes = plain;
    }
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
