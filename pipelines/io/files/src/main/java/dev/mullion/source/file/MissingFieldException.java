package dev.mullion.source.file;

import java.io.IOException;

/** The job and the file disagree about the fields, which is most often a slip in the job. */
final class MissingFieldException extends IOException {
  private static final long serialVersionUID = 1;

  MissingFieldException(String message) {
    super(message);
  }
}
