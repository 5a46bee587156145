package dev.mullion.source.file;

import java.io.IOException;

/** Looks at a file's first bytes, to say what it is when it is plainly not text in UTF-8. */
final class Encodings {
  /** What to do about a record that is not UTF-8. */
  static final String FIX =
      "save the file as UTF-8, or state its encoding, as in encoding: windows-1252";

  private Encodings() {}

  /** Moves the window past a byte-order mark, and refuses a file that cannot be read at all. */
  static void checkStart(RecordWindow window) throws IOException {
    if (startsWith(window, 0xEF, 0xBB, 0xBF)) {
      window.skipTo(3, 1);
    } else if (startsWith(window, 0xFF, 0xFE) || startsWith(window, 0xFE, 0xFF)) {
      throw new IOException("the file is in UTF-16; save it as UTF-8, or set encoding: UTF-16");
    } else if (startsWith(window, 0x1F, 0x8B)) {
      throw new IOException("the file is compressed with gzip; unzip it, or end its name with .gz");
    } else if (startsWith(window, 'P', 'K', 3, 4)) {
      throw new IOException("the file is a workbook or a zip archive, not text; save it as CSV");
    } else if (window.peek(0) == 0 || window.peek(1) == 0) {
      throw new IOException(
          "the file is not text in UTF-8; if it is text, state its encoding, as in encoding: "
              + (window.peek(0) == 0 ? "UTF-16BE" : "UTF-16LE"));
    }
  }

  private static boolean startsWith(RecordWindow window, int... bytes) throws IOException {
    for (int at = 0; at < bytes.length; at++) {
      if (window.peek(at) != bytes[at]) {
        return false;
      }
    }
    return true;
  }
}
