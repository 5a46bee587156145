package dev.mullion.sink;

import dev.mullion.format.CsvLines;
import dev.mullion.format.LineFormat;
import dev.mullion.job.Settings;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Optional;

/** The formats in which files are written. */
public enum FileFormat {
  CSV,
  TSV,
  JSONL;

  /** The one that the sink's {@code format} names, or else its path's lower-case extension. */
  public static Optional<FileFormat> chosenBy(Settings sink, String extension) {
    String name =
        sink.find("format")
            .map(value -> value.oneOf("csv", "tsv", "jsonl", "json"))
            .orElse(extension);
    return switch (name) {
      case "csv" -> Optional.of(CSV);
      case "tsv" -> Optional.of(TSV);
      case "jsonl", "ndjson", "json" -> Optional.of(JSONL);
      default -> Optional.empty();
    };
  }

  public String extension() {
    return name().toLowerCase(Locale.ROOT);
  }

  public LineFormat lines(ZoneId zone) {
    return switch (this) {
      case CSV -> new CsvLines(',', zone);
      case TSV -> new CsvLines('\t', zone);
      case JSONL -> LineFormat.jsonLines(zone);
    };
  }
}
