package dev.mullion.source.file;

import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** What a library makes of compressed bytes. Damage is named, and endless growth is refused. */
final class DecompressedStream extends InputStream {
  /** Twice what gzip can reach. Only bytes that repeat without a change go beyond it. */
  private static final long MOST_GROWTH = 2_000;

  private static final long FREE_BYTES = 512L << 20;
  private static final long SUSPECT_BYTES = 8L << 20;

  private final String kind;
  private final Counted compressed;
  private final InputStream plain;
  private @Nullable IOSupplier<DecompressedStream> again;
  private long given;

  /**
   * Takes over {@code raw}.
   *
   * @param kind what the file's name says that it is
   * @param again opens the same bytes anew, if they can be read twice
   */
  DecompressedStream(
      InputStream raw,
      String kind,
      IOFunction<InputStream, InputStream> library,
      @Nullable IOSupplier<DecompressedStream> again)
      throws IOException {
    this.kind = kind;
    this.compressed = new Counted(raw);
    this.again = again;
    try {
      plain = library.apply(compressed);
    } catch (IOException e) {
      IOUtils.closeQuietly(raw);
      throw explain(kind, e);
    }
  }

  /** Refuses {@code plainBytes} that came of too few {@code compressedBytes}. */
  static void checkGrowth(long plainBytes, long compressedBytes) throws BadFileException {
    if (plainBytes > FREE_BYTES + MOST_GROWTH * compressedBytes) {
      throw new BadFileException(
          "the file expands past the limit of 512 MiB plus 2,000 times its compressed size; if it really is data, decompress it first");
    }
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    int count;
    try {
      count = plain.read(bytes, offset, length);
    } catch (IOException | IndexOutOfBoundsException | IllegalStateException e) {
      throw explain(kind, e);
    }
    given += Math.max(0, count);
    checkGrowth(given, compressed.count);
    if (again != null && isSuspect()) {
      IOSupplier<DecompressedStream> opener = again;
      again = null;
      lookAhead(opener);
    }
    return count;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return IOUtils.read(this, one) < 1 ? IOUtils.EOF : one[0] & 0xff;
  }

  @Override
  public void close() throws IOException {
    plain.close();
  }

  private boolean isSuspect() {
    return given > SUSPECT_BYTES + MOST_GROWTH * compressed.count;
  }

  /** Reaches the limit, if the file does, far sooner than a job that works on each row would. */
  private void lookAhead(IOSupplier<DecompressedStream> opener) throws IOException {
    try (DecompressedStream ahead = opener.get()) {
      ahead.again = null;
      byte[] scrap = new byte[1 << 17];
      boolean more = true;
      while (more && (ahead.given <= given || ahead.given > MOST_GROWTH * ahead.compressed.count)) {
        more = ahead.read(scrap, 0, scrap.length) != IOUtils.EOF;
      }
    }
  }

  private static IOException explain(String kind, Exception e) {
    if (e instanceof FileVersion.ChangedException || e instanceof BadFileException) {
      return (IOException) e;
    }
    return BadFileException.damaged(kind, e.getMessage(), e);
  }

  /** Gives a little at a time, so that its count is close to what the library has used. */
  private static final class Counted extends ProxyInputStream {
    private static final int MOST_AT_ONCE = 4_096;

    private long count;

    Counted(InputStream raw) {
      super(raw);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      return super.read(bytes, offset, Math.min(length, MOST_AT_ONCE));
    }

    @Override
    public boolean markSupported() {
      return false;
    }

    @Override
    protected void afterRead(int read) {
      count += Math.max(0, read);
    }
  }
}
