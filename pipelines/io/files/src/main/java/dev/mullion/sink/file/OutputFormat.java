package dev.mullion.sink.file;

import dev.mullion.format.CsvLines;
import dev.mullion.format.Formats;
import dev.mullion.format.LineFormat;
import dev.mullion.format.TypedFileFormat;
import dev.mullion.job.RunException;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The format in which a sink writes files.
 *
 * @param lines null for a {@link TypedFileFormat}
 */
public record OutputFormat(String extension, @Nullable LineFormat lines, ZoneId zone)
    implements Serializable {
  public static final String ESCAPE_FORMULAS = "escape_formulas";

  /** The one that the sink's {@code format} names, or else its path's lower-case extension. */
  public static Optional<OutputFormat> chosenBy(Settings sink, String extension, ZoneId zone) {
    return named(
        sink.find("format")
            .map(value -> value.oneOf("csv", "tsv", "jsonl", "json", "parquet", "avro"))
            .orElse(extension),
        sink,
        zone);
  }

  /** As {@link #chosenBy}, for a folder, whose name need not show a format. */
  public static OutputFormat ofFolder(Settings sink, String extension, ZoneId zone) {
    return chosenBy(sink, extension, zone).or(() -> named("jsonl", sink, zone)).orElseThrow();
  }

  private static Optional<OutputFormat> named(String name, Settings sink, ZoneId zone) {
    if (name.equals("csv") || name.equals("tsv")) {
      boolean escapes = sink.find(ESCAPE_FORMULAS).map(Setting::flag).orElse(true);
      return Optional.of(
          new OutputFormat(
              name, new CsvLines(name.equals("csv") ? ',' : '\t', zone, escapes), zone));
    }
    Optional<OutputFormat> format =
        switch (name) {
          case "jsonl", "ndjson", "json" ->
              Optional.of(new OutputFormat("jsonl", LineFormat.jsonLines(zone), zone));
          case "parquet", "avro" -> Optional.of(new OutputFormat(name, null, zone));
          default -> Optional.empty();
        };
    if (format.isPresent()) {
      sink.refuse(
          ESCAPE_FORMULAS, "is for CSV and TSV, and this sink writes " + name + "; remove it");
    }
    return format;
  }

  /** The writer of a format that has no {@link #lines}. */
  public TypedFileFormat typed() {
    return Formats.forFiles(extension)
        .orElseThrow(
            () ->
                new RunException("the jar mullion-io-" + extension + " is not on the class path"));
  }
}
