package dev.mullion.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.format.ChannelRange;
import dev.mullion.format.Projection;
import dev.mullion.format.RecordLimits;
import dev.mullion.format.RecordText;
import dev.mullion.format.RowSchema;
import dev.mullion.format.TypedFile;
import dev.mullion.row.ValueSink;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;

/** An open container file, whose header has been read. */
final class AvroFile implements TypedFile {
  static final String MAGIC = "Obj\u0001";

  private static final int SYNC_BYTES = 16;
  private static final int HEADER_READ_BYTES = 64 << 10;
  private static final int READ_BYTES = 1 << 20;

  /** Records of nothing but nulls take no bytes, so a block's size does not bound its count. */
  private static final int MOST_EMPTY_RECORDS = 1 << 20;

  private final SeekableByteChannel channel;
  private final ZoneId zone;
  private final Schema schema;
  private final RowSchema fields;
  private final BlockCodec codec;
  private final byte[] sync;
  private final long firstBlock;

  AvroFile(SeekableByteChannel channel, ZoneId zone) throws IOException {
    this.channel = channel;
    this.zone = zone;
    ChannelRange in = new ChannelRange(channel, 0, channel.size(), HEADER_READ_BYTES);
    take(in, MAGIC.length());
    Map<String, String> header = readHeader(in);
    String text = header.get("avro.schema");
    if (text == null) {
      throw damaged("its header has no schema");
    }
    this.schema = AvroSchemas.parse(text);
    this.fields = new AvroTypes(zone).ofRows(schema);
    this.codec = BlockCodec.named(header.getOrDefault("avro.codec", "null"));
    this.sync = take(in, SYNC_BYTES);
    this.firstBlock = in.position();
  }

  private static Map<String, String> readHeader(ChannelRange in) throws IOException {
    Map<String, String> header = new HashMap<>();
    for (long count = readLong(in); count != 0; count = readLong(in)) {
      if (count < 0) {
        readLong(in);
      }
      for (long left = Math.abs(count); left > 0; left--) {
        String key = new String(take(in, readLong(in)), UTF_8);
        byte[] value = take(in, readLong(in));
        if (in.position() > RecordText.MAX_BYTES) {
          throw new IOException("the Avro file's header is longer than the limit of 16 MiB");
        }
        if (key.equals("avro.schema") || key.equals("avro.codec")) {
          header.put(key, new String(value, UTF_8));
        }
      }
    }
    return header;
  }

  @Override
  public RowSchema schema() {
    return fields;
  }

  @Override
  public List<Split> splits() throws IOException {
    List<Split> splits = new ArrayList<>();
    ChannelRange in = new ChannelRange(channel, firstBlock, channel.size(), READ_BYTES);
    for (long rows = 0; in.remaining() > 0; ) {
      long offset = in.position();
      long count = readCount(in);
      long length = readLong(in);
      if (length < 0 || in.skip(length) < length) {
        throw cutShort();
      }
      requireSync(in);
      // Blocks may be as small as one record, and nobody cuts a file that finely.
      if (count > 0
          && (splits.isEmpty()
              || offset - splits.get(splits.size() - 1).offset() >= HEADER_READ_BYTES)) {
        splits.add(new Split(offset, rows));
      }
      rows += count;
    }
    return splits;
  }

  @Override
  public Rows read(Split from, Projection kept) throws IOException {
    return new Blocks(
        new ChannelRange(channel, Math.max(firstBlock, from.offset()), channel.size(), READ_BYTES),
        new AvroRowReader(schema, kept, zone));
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  private final class Blocks implements Rows {
    private final ChannelRange in;
    private final AvroRowReader reader;
    private final AvroInput block = new AvroInput();
    private long left;
    private int size;

    Blocks(ChannelRange in, AvroRowReader reader) {
      this.in = in;
      this.reader = reader;
    }

    @Override
    public boolean next(ValueSink out) throws IOException {
      while (left == 0) {
        if (in.remaining() == 0) {
          return false;
        }
        readBlock();
      }
      int start = block.position();
      reader.read(block, out);
      size = block.position() - start + reader.expandedBytes();
      left--;
      requireEndTogether();
      reader.throwIfBad();
      return true;
    }

    @Override
    public int size() {
      return size;
    }

    private void readBlock() throws IOException {
      left = readCount(in);
      byte[] stored = take(in, readLong(in));
      requireSync(in);
      byte[] bytes = codec.decompress(stored);
      if (left > Math.max(bytes.length, MOST_EMPTY_RECORDS)) {
        throw damaged("a block claims more records than it can hold");
      }
      block.reset(bytes, 0, bytes.length);
      requireEndTogether();
    }

    private void requireEndTogether() throws IOException {
      if (left == 0 && !block.isAtEnd()) {
        throw damaged("a block has bytes left over after its records");
      }
    }
  }

  private void requireSync(ChannelRange in) throws IOException {
    if (!Arrays.equals(take(in, SYNC_BYTES), sync)) {
      throw damaged("a block does not end with the file's marker");
    }
  }

  private static long readCount(ChannelRange in) throws IOException {
    long count = readLong(in);
    if (count < 0 || count > Integer.MAX_VALUE) {
      throw damaged("a block claims " + count + " records");
    }
    return count;
  }

  private static long readLong(ChannelRange in) throws IOException {
    byte[] bytes = new byte[10];
    int length = 0;
    do {
      bytes[length] = take(in, 1)[0];
    } while (bytes[length++] < 0 && length < bytes.length);
    AvroInput number = new AvroInput();
    number.reset(bytes, 0, length);
    return number.readLong();
  }

  private static byte[] take(ChannelRange in, long length) throws IOException {
    if (length < 0 || length > in.remaining()) {
      throw cutShort();
    }
    if (length > RecordLimits.bufferBytes()) {
      throw RecordLimits.pastBuffer("a block of the Avro file");
    }
    return in.take((int) length);
  }

  private static IOException cutShort() {
    return new IOException(
        "the Avro file ends in the middle of a block or of its header, so it is cut short, damaged or still being written");
  }

  static IOException damaged(String how) {
    return new IOException("the Avro file is damaged: " + how);
  }
}
