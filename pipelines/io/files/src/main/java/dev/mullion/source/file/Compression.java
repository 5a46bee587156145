package dev.mullion.source.file;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdCompressorInputStream;
import org.apache.commons.io.FilenameUtils;

/** The ways in which one file may be compressed. Each reads all of a file's members. */
enum Compression {
  /** The JDK's own stream would take a damaged later member for the end of the file. */
  GZIP(FileKind.GZIP, "gz"),
  ZSTD(FileKind.ZSTD, "zst", "zstd"),
  BZIP2(FileKind.BZIP2, "bz2");

  private final FileKind kind;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> extensions;

  Compression(FileKind kind, String... extensions) {
    this.kind = kind;
    this.extensions = List.of(extensions);
  }

  static Optional<Compression> ofName(String name) {
    String extension = FilenameUtils.getExtension(name.toLowerCase(Locale.ROOT));
    return Stream.of(values()).filter(one -> one.extensions.contains(extension)).findFirst();
  }

  FileKind kind() {
    return kind;
  }

  InputStream decompress(InputStream in) throws IOException {
    return switch (this) {
      case GZIP -> new GzipCompressorInputStream(in, /* decompressConcatenated= */ true);
      case ZSTD -> new ZstdCompressorInputStream(new LastByteAlone(in));
      case BZIP2 ->
          new BZip2CompressorInputStream(
              new BufferedInputStream(in), /* decompressConcatenated= */ true);
    };
  }

  /**
   * zstd-jni takes the end of input for a clean one if any frame ended within its last read, and so
   * would miss a cut just after that. Here the last read is of one byte.
   */
  private static final class LastByteAlone extends PushbackInputStream {
    LastByteAlone(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int count = super.read(bytes, offset, length);
      if (count > 1) {
        unread(bytes[offset + --count]);
      }
      return count;
    }
  }
}
