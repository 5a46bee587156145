package dev.mullion.source.file;

import java.io.IOException;
import java.util.Optional;

/** Looks at a file's first bytes, to say what it is when it is plainly not text in UTF-8. */
final class FileStart {
  /** What to do about a record that is not UTF-8. */
  static final String ENCODING_FIX =
      "save the file as UTF-8, or state its encoding, as in encoding: windows-1252";

  private FileStart() {}

  /** Moves the window past a byte-order mark, and refuses a file that cannot be read at all. */
  static void check(RecordWindow window) throws IOException {
    if (window.peek(0) == 0xEF && window.peek(1) == 0xBB && window.peek(2) == 0xBF) {
      window.skipTo(3, 1);
      return;
    }
    // This reads on to a line's end, and no further, since a pipe's writer may be waiting.
    int at = 0;
    while (at < FileKind.HEAD_BYTES
        && window.peek(at) != RecordWindow.EOF
        && window.peek(at) != '\n') {
      at++;
    }
    Optional<FileKind> kind = FileKind.of(window.head(FileKind.HEAD_BYTES));
    if (kind.isPresent()) {
      throw kind.get().refusal();
    }
    if (window.peek(0) == 0 && window.peek(1) == 0) {
      throw new BadFileException(
          "the file begins with zero bytes, so it is damaged or is not text");
    }
    if (window.peek(0) == 0 || window.peek(1) == 0) {
      throw new BadFileException(
          "the file is not text in UTF-8; if it is text, state its encoding, as in encoding: "
              + (window.peek(0) == 0 ? "UTF-16BE" : "UTF-16LE"));
    }
  }

  /** Ends the message about a missing field, if the file is plainly in another format. */
  static Optional<String> otherFormat(String firstLine) {
    String start = firstLine.strip();
    if (start.matches("(?s)\\[?\\s*\\{\\s*(\".*)?|\\[")) {
      return Optional.of("; it looks like JSON, so set format: jsonl");
    }
    if (start.matches("(?is)<(\\?xml|!doctype|html).*")) {
      return Optional.of("; it looks like XML or a web page, which cannot be read");
    }
    return start.startsWith("version https://git-lfs")
        ? Optional.of("; it is a Git LFS pointer, so fetch the file with git lfs pull")
        : Optional.empty();
  }
}
