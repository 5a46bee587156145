package dev.mullion.source.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.job.RunException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A file of text, however it is compressed and encoded.
 *
 * @param member set if the text is one of the files in the zip archive {@code stored}
 */
record TextFile(InputFile stored, @Nullable ZipMember member) {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final String ZIP = ".zip";

  /** The files, with each zip archive's own in its place. */
  static List<TextFile> in(List<InputFile> files, FileDialect dialect) {
    List<TextFile> found = new ArrayList<>();
    for (InputFile file : files) {
      if (!file.path().toLowerCase(Locale.ROOT).endsWith(ZIP)) {
        found.add(new TextFile(file, null));
        continue;
      }
      try {
        for (ZipMember member : ZipListing.of(file, dialect.entries())) {
          String shown = member.name().replaceAll("\\p{Cntrl}", "?");
          found.add(new TextFile(file.named(file.name() + "/" + shown), member));
        }
      } catch (IOException e) {
        throw new RunException(file.name() + ": " + e.getMessage(), e);
      }
    }
    return found;
  }

  long size() {
    return member == null ? stored.size() : member.size();
  }

  /** See {@link InputFile#identity}. */
  String identity(boolean timed) throws IOException {
    return stored.identity(timed) + (member == null ? "" : "\0" + member.name());
  }

  /** The format that its extension states, or else its archive's, as in {@code a.csv.zip}. */
  Optional<TextFileFormat> formatByName() {
    return Optional.ofNullable(member)
        .flatMap(inner -> TextFileFormat.ofName(inner.name()))
        .or(() -> TextFileFormat.ofName(stored.path()));
  }

  boolean isCompressed() {
    return member != null || Compression.ofName(stored.path()).isPresent();
  }

  /** Whether a reader can start in the middle without reading what comes before. */
  boolean canSeek(FileDialect dialect) {
    return !stored.isPipe() && !isCompressed() && dialect.isUtf8();
  }

  /** The content, decompressed and in UTF-8, whose bytes are what offsets count. */
  InputStream open(FileDialect dialect) throws IOException {
    InputStream in = isCompressed() ? decompress() : stored.openBytes(canSeek(dialect));
    if (dialect.isUtf8()) {
      return in;
    }
    InputStream text = new BufferedInputStream(in, BUFFER_BYTES);
    // Once it is decoded, a binary file no longer shows what it is.
    if (!stored.isPipe()) {
      refuseKind(text, null);
    }
    return ReaderInputStream.builder()
        .setReader(new InputStreamReader(text, Charset.forName(dialect.encoding()).newDecoder()))
        .setCharset(UTF_8)
        .get();
  }

  private DecompressedStream decompress() throws IOException {
    InputStream raw = new BufferedInputStream(stored.openBytes(false), BUFFER_BYTES);
    if (member != null) {
      return new DecompressedStream(raw, "a zip archive", member::unpack, null);
    }
    Compression compression = Compression.ofName(stored.path()).orElseThrow();
    refuseKind(raw, compression);
    return new DecompressedStream(
        raw,
        nameOf(compression),
        compression::decompress,
        stored.isPipe() ? null : this::decompress);
  }

  /** Refuses, and closes, a stream that is not compressed as {@code expected}, or else not text. */
  private static void refuseKind(InputStream in, @Nullable Compression expected)
      throws IOException {
    try {
      in.mark(FileKind.HEAD_BYTES);
      FileKind kind = FileKind.of(in.readNBytes(FileKind.HEAD_BYTES)).orElse(null);
      in.reset();
      if (expected == null) {
        if (kind != null && !kind.isText()) {
          throw kind.refusal();
        }
      } else if (kind != expected.kind()) {
        throw kind == null || kind.isText()
            ? BadFileException.damaged(
                nameOf(expected), "it does not begin as such a file does", null)
            : kind.refusalAs(nameOf(expected));
      }
    } catch (IOException e) {
      IOUtils.closeQuietly(in);
      throw e;
    }
  }

  private static String nameOf(Compression compression) {
    return compression.name().toLowerCase(Locale.ROOT);
  }
}
