package dev.mullion.source.file;

import java.util.Locale;
import java.util.Optional;
import org.apache.commons.io.FilenameUtils;

/** The kinds of text file that can be read, named as the {@code format} setting names them. */
enum TextFileFormat {
  CSV,
  TSV,
  JSONL,
  JSON,
  TEXT;

  /** As the setting spells it. */
  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The format that a name's extension states, before that of any compression. */
  static Optional<TextFileFormat> ofName(String name) {
    String plain = name.toLowerCase(Locale.ROOT).replaceFirst("\\.(gz|zstd?|bz2|zip)$", "");
    return Optional.ofNullable(
        switch (FilenameUtils.getExtension(plain)) {
          case "csv" -> CSV;
          case "tsv" -> TSV;
          case "jsonl", "ndjson" -> JSONL;
          case "json" -> JSON;
          case "txt", "text", "log" -> TEXT;
          default -> null;
        });
  }
}
