package dev.mullion.source.file;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.input.ProxyInputStream;

/**
 * Unzips every member of a gzip file. The JDK's own stream would take a damaged member, other than
 * the first, for the end of the file.
 */
final class GzipStream extends ProxyInputStream {
  private static final int BUFFER_BYTES = 1 << 16;

  /** The bytes are not whole gzip members. */
  static final class DamagedException extends IOException {
    private static final long serialVersionUID = 1;

    DamagedException(IOException cause) {
      super(
          "the file is cut short or damaged, or is not gzip though named so"
              + (cause.getMessage() == null ? "" : " (" + cause.getMessage() + ")"),
          cause);
    }
  }

  GzipStream(InputStream zipped) throws IOException {
    super(unzip(zipped));
  }

  @Override
  protected void handleIOException(IOException e) throws IOException {
    throw explain(e);
  }

  private static InputStream unzip(InputStream zipped) throws IOException {
    try {
      return new GzipCompressorInputStream(
          new BufferedInputStream(zipped, BUFFER_BYTES), /* decompressConcatenated= */ true);
    } catch (IOException e) {
      throw explain(e);
    }
  }

  private static IOException explain(IOException e) {
    return e instanceof FileVersion.ChangedException ? e : new DamagedException(e);
  }
}
