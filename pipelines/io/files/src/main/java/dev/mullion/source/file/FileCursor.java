package dev.mullion.source.file;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.mullion.format.CaseTwins;
import dev.mullion.format.RecordDecoder.Outcome;
import dev.mullion.format.RecordParser;
import dev.mullion.job.RunException;
import dev.mullion.row.Layout;
import dev.mullion.source.sequence.Mark;
import dev.mullion.source.sequence.Sequence;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.Objects;
import java.util.Optional;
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

  private int part;
  private @Nullable OpenFile file;

  /** Of the file's identity and first record, which growth leaves alone; 0 until that is read. */
  private long fileHash;

  /** {@code fieldsSeen}, if given, is shown every JSON record, and has its say at the very end. */
  FileCursor(FileRecords records, Mark from, Mark to, @Nullable JsonFieldsSeen fieldsSeen) {
    this.records = records;
    this.from = from;
    this.to = to;
    this.fieldsSeen = fieldsSeen;
    this.part = from.part();
  }

  @Override
  public @Nullable Outcome next() {
    try {
      for (; part < records.files().size() && endOffset() > 0; part++) {
        Outcome outcome = file().next(endOffset());
        if (outcome != null) {
          noteFirstRecord(file().window());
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
    // The items of a JSON array may all be on one line.
    return open.framer() instanceof JsonFramer ? open.window().nextOffset() : 0;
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
      InputFile input = records.files().get(part);
      RecordWindow window = new RecordWindow(input.open(records.dialect()));
      try {
        OpenFile open =
            OpenFile.start(
                window,
                input.path(),
                records.dialect(),
                records.wanted(),
                records.time(),
                parser -> jsonParser(parser, input));
        fileHash = 0;
        if (part == from.part() && from.offset() > 0) {
          if (open.frame(from.offset())) {
            noteFirstRecord(window);
          }
          window.skipTo(from.offset(), from.line());
        }
        file = open;
      } catch (RecordWindow.TooLongException e) {
        throw new RunException(input.name() + ":" + window.line() + ": " + e.getMessage(), e);
      } finally {
        if (file == null) {
          IOUtils.closeQuietly(window);
        }
      }
    }
    return Objects.requireNonNull(file);
  }

  private RecordParser jsonParser(RecordParser plain, InputFile input) {
    Wanted wanted = records.wanted();
    RecordParser parser = fieldsSeen == null ? plain : fieldsSeen.watching(plain);
    return input.isPipe()
        ? CaseTwins.learning(parser, wanted.kept(), wanted.twins())
        : CaseTwins.marking(parser, wanted.twins());
  }

  private void noteFirstRecord(RecordWindow window) throws IOException {
    if (fileHash == 0) {
      fileHash =
          HASHER
              .hashStream()
              .putString(records.files().get(part).identity(records.time() != null))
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
              + records.dialect().encoding()
              + "; correct the source's encoding",
          e);
    }
    if (e instanceof GzipStream.DamagedException || e instanceof FileVersion.ChangedException) {
      return new RunException(name + ": " + e.getMessage(), e);
    }
    if (e instanceof EOFException) {
      return new RunException(name + ": the file has become shorter since the job began", e);
    }
    return new RunException(name + (file == null ? "" : ":" + line()) + ": " + e.getMessage(), e);
  }
}
