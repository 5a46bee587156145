package dev.mullion.source.file;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A fault of a whole file, which is on no line. */
final class BadFileException extends IOException {
  private static final long serialVersionUID = 1;

  BadFileException(String message) {
    super(message);
  }

  private BadFileException(String message, @Nullable Exception cause) {
    super(message, cause);
  }

  /** The file is not whole, or was never of the {@code kind} that its name says. */
  static BadFileException damaged(String kind, @Nullable String detail, @Nullable Exception cause) {
    return new BadFileException(
        "the file is cut short or damaged, or is not %s though named so%s"
            .formatted(kind, detail == null ? "" : " (" + detail + ")"),
        cause);
  }
}
