package dev.mullion.source.file;

import java.util.Locale;
import java.util.Optional;
import org.apache.commons.io.FilenameUtils;

/** The kinds of file that can be read, named as the {@code format} setting names them. */
enum FileFormat {
  CSV,
  TSV,
  JSONL,
  JSON,
  TEXT;

  /** The format that a name's extension states, before any {@code .gz}. */
  static Optional<FileFormat> ofName(String name) {
    String plain = name.toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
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
