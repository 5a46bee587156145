package dev.mullion.source.file;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.mullion.column.BatchBuilder;
import dev.mullion.format.ChannelRange;
import dev.mullion.format.RecordChecks;
import dev.mullion.format.RecordDecoder;
import dev.mullion.format.RecordDecoder.Outcome;
import dev.mullion.format.RecordDecoder.Pending;
import dev.mullion.format.RecordDecoder.Refused;
import dev.mullion.format.TypedFile;
import dev.mullion.format.TypedFile.Split;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Rejected.Reason;
import dev.mullion.row.Row;
import dev.mullion.row.RowBuilder;
import dev.mullion.row.ValueSink;
import dev.mullion.source.sequence.Mark;
import dev.mullion.source.sequence.Sequence;
import dev.mullion.time.BadTimeException;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows between two marks of {@link TypedRecords}, opening each file as it comes to it.
 */
final class TypedCursor implements Sequence.Cursor {
  /** A file's end holds its footer or its random marker. Users' tables hold hashes of this much. */
  private static final int HASHED_BYTES = 64 << 10;

  private final TypedRecords records;
  private final Mark from;
  private final Mark to;
  private final RecordChecks checks;
  private final RowBuilder builder = new RowBuilder();
  private int part;
  private @Nullable TypedFile file;
  private TypedFile.@Nullable Rows rows;

  /** How many of the file's rows have been passed. */
  private long line;

  private long fileHash;
  private @Nullable BadValueException bad;

  TypedCursor(TypedRecords records, Mark from, Mark to) {
    this.records = records;
    this.from = from;
    this.to = to;
    this.checks = new RecordChecks(records.time(), records.declared());
    this.part = from.part();
    this.line = from.line() - 1;
  }

  @Override
  public @Nullable Outcome next() {
    return advance(builder) ? judge(builder.row()) : null;
  }

  @Override
  public @Nullable Outcome next(BatchBuilder out) {
    if (!advance(out)) {
      return null;
    }
    return bad == null && checks.takes(out) ? Pending.RECORD : judge(out.row()).into(out);
  }

  private Outcome judge(Row row) {
    if (bad != null) {
      return refused(Reason.BAD_VALUE, bad, row);
    }
    try {
      return RecordDecoder.accept(row, records.time(), records.declared());
    } catch (BadValueException e) {
      return refused(Reason.BAD_VALUE, e, row);
    } catch (BadTimeException e) {
      return refused(Reason.BAD_TIME, e, row);
    }
  }

  private static Refused refused(Reason reason, Exception cause, Row row) {
    return new Refused(reason, String.valueOf(cause.getMessage()), row.toString());
  }

  private boolean advance(ValueSink out) {
    try {
      while (part < to.part() || (part == to.part() && line + 1 < to.line())) {
        if (rows == null && part >= records.input().files().size()) {
          break;
        }
        if (read(rows == null ? open() : rows, out)) {
          line++;
          return true;
        }
        close();
        part++;
        line = 0;
        fileHash = 0;
      }
      return false;
    } catch (IOException e) {
      throw records.input().failure(part, e);
    }
  }

  private boolean read(TypedFile.Rows source, ValueSink out) throws IOException {
    bad = null;
    try {
      return source.next(out);
    } catch (BadValueException e) {
      bad = e;
      return true;
    }
  }

  private TypedFile.Rows open() throws IOException {
    TypedFile opened = records.input().open(part);
    file = opened;
    Split start = Split.FIRST;
    if (line > 0 && from.offset() > 0) {
      start = new Split(from.offset(), line);
    } else if (line > 0) {
      for (Split split : opened.splits()) {
        start = split.firstRow() <= line ? split : start;
      }
    }
    TypedFile.Rows source = opened.read(start, records.fields());
    for (long passed = start.firstRow(); passed < line; passed++) {
      if (!read(source, builder)) {
        throw new IOException("the file has become shorter since the job began");
      }
    }
    rows = source;
    return source;
  }

  @Override
  public boolean isReady() {
    return true;
  }

  @Override
  public int part() {
    return part;
  }

  @Override
  public long line() {
    return line;
  }

  /** The same for all of a file's rows, since a row's own hash would need all its columns. */
  @Override
  public long hash() {
    if (fileHash == 0) {
      InputFile input = records.input().files().get(part);
      try (SeekableByteChannel channel = input.openChannel()) {
        long size = channel.size();
        byte[] end =
            new ChannelRange(channel, Math.max(0, size - HASHED_BYTES), size, HASHED_BYTES)
                .readAllBytes();
        fileHash =
            Hashing.xxh3_64()
                .hashStream()
                .putString(input.identity(records.time() != null))
                .putLong(size)
                .putBytes(end)
                .getAsLong();
      } catch (IOException e) {
        throw records.input().failure(part, e);
      }
    }
    return fileHash;
  }

  @Override
  public int size() {
    return rows == null ? 0 : rows.size();
  }

  @Override
  public Mark mark() {
    return new Mark(part, 0, line + 1);
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(file);
    file = null;
    rows = null;
  }
}
