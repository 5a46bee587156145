package dev.mullion.source.file;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.mullion.column.BatchBuilder;
import dev.mullion.format.CaseTwins;
import dev.mullion.format.RecordDecoder.Outcome;
import dev.mullion.format.RecordParser;
import dev.mullion.job.RunException;
import dev.mullion.row.Layout;
import dev.mullion.source.Demand;
import dev.mullion.source.sequence.Mark;
import dev.mullion.source.sequence.Sequence;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Reads the records between two marks, opening each file as it comes to it. */
final class FileCursor implements Sequence.Cursor {
  /** Users' tables hold its hashes, so it never changes. */
  private static final Hasher64 HASHER = Hashing.xxh3_64();

  private final FileRecords records;
  private final Mark from;
  private final Mark to;
  private final @Nullable JsonFieldsSeen fieldsSeen;

  private final IntFunction<FileDayOrder> dayOrders;

  private int part;
  private @Nullable OpenFile file;

  /** Of the file's identity and first record, which growth leaves alone; 0 until that is read. */
  private long fileHash;

  /** {@code fieldsSeen}, if given, is shown every JSON record, and has its say at the very end. */
  FileCursor(FileRecords records, Mark from, Mark to, @Nullable JsonFieldsSeen fieldsSeen) {
    this(records, from, to, fieldsSeen, records::dayOrderOf);
  }

  FileCursor(
      FileRecords records,
      Mark from,
      Mark to,
      @Nullable JsonFieldsSeen fieldsSeen,
      IntFunction<FileDayOrder> dayOrders) {
    this.dayOrders = dayOrders;
    this.records = records;
    this.from = from;
    this.to = to;
    this.fieldsSeen = fieldsSeen;
    this.part = from.part();
  }

  @Override
  public @Nullable Outcome next() {
    return read(null);
  }

  @Override
  public @Nullable Outcome next(BatchBuilder out) {
    return read(out);
  }

  private @Nullable Outcome read(@Nullable BatchBuilder out) {
    try {
      for (; part < records.files().size() && endOffset() > 0; part++) {
        OpenFile open = file();
        if (open.frame(endOffset())) {
          Outcome outcome = open.decode(out);
          noteFirstRecord(open.window());
          return outcome;
        }
        close();
        if (fieldsSeen != null && part == records.files().size() - 1) {
          fieldsSeen.requireAll();
        }
      }
      return null;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** The fields of the rows of the file at hand, unless each has its own. */
  Optional<Layout> layout() {
    try {
      return Optional.ofNullable(file().layout());
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /**
   * Passes the records of the file at hand, unparsed, up to the first that ends at {@code offset}
   * or later.
   */
  void skipPast(long offset) {
    try {
      OpenFile open = file();
      boolean more = true;
      while (more && open.window().nextOffset() < offset) {
        more = open.framer().next(open.window());
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public boolean isReady() {
    return file == null || !records.files().get(part).isPipe() || file.window().holdsNextLine();
  }

  @Override
  public int part() {
    return part;
  }

  @Override
  public long line() {
    return Objects.requireNonNull(file).window().line();
  }

  @Override
  public long end() {
    OpenFile open = Objects.requireNonNull(file);
    return open.framer().sharesLine() ? open.window().nextOffset() : 0;
  }

  @Override
  public long hash() {
    OpenFile open = Objects.requireNonNull(file);
    RecordWindow window = open.window();
    long record = HASHER.hashBytesToLong(window.bytes(), window.start(), window.length());
    return HASHER.hashLongLongLongToLong(fileHash, record, end() == 0 ? 0 : window.offset());
  }

  @Override
  public int size() {
    return Objects.requireNonNull(file).window().length();
  }

  @Override
  public Mark mark() {
    return file == null
        ? Mark.startOf(part)
        : new Mark(part, file.window().nextOffset(), file.window().nextLine());
  }

  @Override
  public void close() {
    if (file != null) {
      IOUtils.closeQuietly(file.window());
      file = null;
    }
  }

  private long endOffset() {
    return part < to.part() ? Long.MAX_VALUE : part == to.part() ? to.offset() : 0;
  }

  private OpenFile file() throws IOException {
    if (file == null) {
      TextFile input = records.file(part);
      RecordWindow window = new RecordWindow(input.open(records.syntax()));
      try {
        OpenFile open =
            OpenFile.start(
                window,
                input,
                records,
                dayOrders.apply(part),
                parser -> jsonParser(parser, input.stored()));
        fileHash = 0;
        if (part == from.part() && from.offset() > 0) {
          if (open.frame(from.offset())) {
            noteFirstRecord(window);
          }
          window.skipTo(from.offset(), from.line());
        }
        file = open;
      } catch (RecordWindow.TooLongException e) {
        throw new RunException(
            input.stored().name() + ":" + window.line() + ": " + e.getMessage(), e);
      } finally {
        if (file == null) {
          IOUtils.closeQuietly(window);
        }
      }
    }
    return Objects.requireNonNull(file);
  }

  private RecordParser jsonParser(RecordParser plain, InputFile input) {
    Demand demand = records.demand();
    RecordParser parser = fieldsSeen == null ? plain : fieldsSeen.watching(plain);
    return input.isPipe()
        ? CaseTwins.learning(parser, demand.kept(), demand.twins())
        : CaseTwins.marking(parser, demand.twins());
  }

  private void noteFirstRecord(RecordWindow window) throws IOException {
    if (fileHash == 0) {
      fileHash =
          HASHER
              .hashStream()
              .putString(records.file(part).identity(records.demand().time() != null))
              .putBytes(window.bytes(), window.start(), window.length())
              .getAsLong();
    }
  }

  private RunException failure(IOException e) {
    String name = records.files().get(part).name();
    if (e instanceof CharacterCodingException) {
      return new RunException(
          name
              + ": the text is not valid "
              + records.syntax().encoding()
              + "; correct the source's encoding",
          e);
    }
    if (e instanceof MissingFieldException) {
      boolean isMember = records.file(part).member() != null && records.files().size() > 1;
      return new RunException(
          name
              + ": "
              + e.getMessage()
              + (isMember
                  ? "; to read only some of an archive's files, set entries, as in entries: \"*.csv\""
                  : ""),
          e);
    }
    if (e instanceof BadFileException || e instanceof FileVersion.ChangedException) {
      return new RunException(name + ": " + e.getMessage(), e);
    }
    if (e instanceof EOFException) {
      return new RunException(name + ": the file has become shorter since the job began", e);
    }
    return new RunException(name + (file == null ? "" : ":" + line()) + ": " + e.getMessage(), e);
  }
}
