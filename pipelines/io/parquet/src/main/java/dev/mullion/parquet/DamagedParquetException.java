package dev.mullion.parquet;

import java.io.IOException;

/** A file contradicts the format, or itself. */
final class DamagedParquetException extends IOException {
  private static final long serialVersionUID = 1;

  DamagedParquetException(String how) {
    super("the Parquet file is damaged: " + how);
  }

  DamagedParquetException(String how, Throwable cause) {
    this(how);
    addSuppressed(cause);
  }
}
