package dev.mullion.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.mullion.format.ChannelRange;
import dev.mullion.format.Projection;
import dev.mullion.format.RecordLimits;
import dev.mullion.format.RowSchema;
import dev.mullion.format.TypedFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SeekableByteChannel;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;

/** An open Parquet file, whose footer has been read. */
final class ParquetFile implements TypedFile {
  private static final int MAGIC_BYTES = 4;
  private static final int TAIL_BYTES = 8;

  /** Parsed, a footer takes many times its bytes. */
  private static final int FOOTER_GROWTH = 16;

  private final SeekableByteChannel channel;
  private final List<RowGroup> groups;
  private final SchemaNode root;
  private final long dataEnd;

  ParquetFile(SeekableByteChannel channel, ZoneId zone) throws IOException {
    this.channel = channel;
    int length = footerLength(channel);
    this.dataEnd = channel.size() - TAIL_BYTES - length;
    FileMetaData footer =
        parse(new ChannelRange(channel, dataEnd, dataEnd + length, 1 << 20).take(length));
    if (footer.isSetEncryption_algorithm()) {
      throw encrypted();
    }
    this.groups = footer.getRow_groups();
    this.root = SchemaNode.root(footer.getSchema(), zone);
    long rows = 0;
    for (RowGroup group : groups) {
      if (group.getNum_rows() < 0 || group.getColumnsSize() != root.leaves().size()) {
        throw new DamagedParquetException("a row group does not match the schema");
      }
      rows += group.getNum_rows();
    }
    // Some writers leave the total at 0.
    if (rows != footer.getNum_rows() && footer.getNum_rows() != 0) {
      throw new DamagedParquetException("its counts of rows disagree");
    }
  }

  private static int footerLength(SeekableByteChannel channel) throws IOException {
    long size = channel.size();
    if (size < MAGIC_BYTES + TAIL_BYTES) {
      throw cutShort();
    }
    byte[] tail = new ChannelRange(channel, size - TAIL_BYTES, size, TAIL_BYTES).take(TAIL_BYTES);
    String magic = new String(tail, Integer.BYTES, MAGIC_BYTES, US_ASCII);
    if (!magic.equals(ParquetFormat.MAGIC)) {
      throw magic.equals(ParquetFormat.ENCRYPTED_MAGIC) ? encrypted() : cutShort();
    }
    int length = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt();
    if (length <= 0 || length > size - MAGIC_BYTES - TAIL_BYTES) {
      throw new DamagedParquetException("its footer claims to be longer than the file");
    }
    if ((long) length * FOOTER_GROWTH > RecordLimits.bufferBytes()) {
      throw RecordLimits.pastBuffer("the Parquet file's footer");
    }
    return length;
  }

  private static FileMetaData parse(byte[] footer) throws IOException {
    try {
      return Util.readFileMetaData(new ByteArrayInputStream(footer), footer.length);
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw new DamagedParquetException("its footer cannot be read", e);
    }
  }

  private static IOException cutShort() {
    return new IOException(
        "the Parquet file has no footer, so it is cut short or is still being written");
  }

  private static IOException encrypted() {
    return new IOException(
        "the Parquet file is encrypted, which cannot be read; write it without encryption");
  }

  @Override
  public RowSchema schema() {
    return new RowSchema(root.memberTypes());
  }

  @Override
  public List<Split> splits() {
    List<Split> splits = new ArrayList<>();
    long rows = 0;
    for (RowGroup group : groups) {
      if (group.getNum_rows() > 0 && group.getColumnsSize() > 0) {
        splits.add(new Split(ChunkPages.startOf(group.getColumns().get(0)), rows));
      }
      rows += group.getNum_rows();
    }
    return splits;
  }

  @Override
  public Rows read(Split from, Projection fields) {
    int first = 0;
    for (long rows = 0; rows < from.firstRow(); first++) {
      rows += groups.get(first).getNum_rows();
    }
    return new ParquetRows(channel, dataEnd, groups.subList(first, groups.size()), root, fields);
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
