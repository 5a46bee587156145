package dev.mullion.init;

import com.google.re2j.Pattern;
import dev.mullion.format.Formats;
import dev.mullion.format.TypedFileFormat;
import dev.mullion.init.SourceTrial.FirstRecords;
import dev.mullion.job.JobException;
import dev.mullion.job.RunException;
import dev.mullion.row.Row;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the format of a file or a topic, by trying each on the first records. */
final class FormatGuess {
  private static final String LEVEL =
      "(?P<level>TRACE|DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL|CRITICAL)";

  /** A web server's log, a program's, and syslog. */
  private static final List<String> LOG_PATTERNS =
      List.of(
          "^(?P<client>\\S+) \\S+ \\S+ \\[(?P<time>[^]]+)] \"(?P<method>\\S+) (?P<path>\\S+)[^\"]*\" (?P<status>\\d+) (?:(?P<bytes>\\d+)|-)",
          "^\\[?(?P<time>\\d{4}[-/]\\d\\d[-/]\\d\\d[T ]\\d\\d:\\d\\d:\\d\\d(?:[.,]\\d+)?(?:Z| ?[+-]\\d\\d:?\\d\\d)?)]? +(?:\\[?"
              + LEVEL
              + "\\b[]:]? *)?(?P<message>.*)",
          "^(?P<time>[A-Z][a-z]{2} [ \\d]\\d \\d\\d:\\d\\d:\\d\\d) (?P<host>\\S+) (?P<program>[^\\s:[]+)\\S* ?(?P<message>.*)");

  private static final Pattern DIGITS = Pattern.compile("\\d\\d");

  private FormatGuess() {}

  static SourceTrial ofTopic(SourceTrial topic) {
    if (topic.has("format")) {
      return completed(topic);
    }
    if (topic.has("registry") || topic.has("schema")) {
      SourceTrial avro = topic.with("format", "avro");
      SourceTrial protobuf = topic.with("format", "protobuf");
      return topic.has("message") || (!reads(avro) && reads(protobuf)) ? protobuf : avro;
    }
    if (!topic.has("parse")) {
      SourceTrial json = topic.with("format", "json");
      FirstRecords first = json.sample();
      if (first.areMostlyRead()) {
        return json;
      }
      if (first.rejected().stream().anyMatch(record -> record.raw().startsWith("\0"))) {
        throw new JobException("the topic's records begin with a schema's id; add --registry URL");
      }
    }
    return completed(topic.with("format", "text"));
  }

  static SourceTrial ofFile(SourceTrial unknown, String name) {
    SourceTrial file = withEncoding(unknown);
    if (file.has("format")) {
      return completed(file);
    }
    if (file.has("parse") || file.has("records")) {
      return file.with("format", file.has("parse") ? "text" : "json");
    }
    for (TypedFileFormat format : Formats.typedFiles()) {
      SourceTrial typed = file.with("format", format.name());
      if (hasExtension(name, format.name()) || reads(typed)) {
        return typed;
      }
    }
    SourceTrial csv = file.with("format", hasExtension(name, "tsv") ? "tsv" : "csv");
    if (List.of("separator", "columns", "header", "nulls").stream().anyMatch(file::has)) {
      return completed(csv);
    }
    SourceTrial json = file.with("format", hasExtension(name, "jsonl|ndjson") ? "jsonl" : "json");
    if (json.sample().areMostlyRead()) {
      return completed(json);
    }
    if (hasExtension(name, "csv|tsv")) {
      return completed(csv);
    }
    SourceTrial text = completed(file.with("format", "text"));
    return !text.has("parse") && CsvGuess.fits(csv) ? completed(csv) : text;
  }

  /** Excel's "Unicode text" and PowerShell's output are UTF-16, which a source must state. */
  private static SourceTrial withEncoding(SourceTrial file) {
    SourceTrial text = file.with("format", "text");
    if (file.has("encoding") || sampleOf(text).isPresent()) {
      return file;
    }
    for (String encoding : List.of("UTF-16", "UTF-16LE")) {
      // Nearly any bytes decode as UTF-16, but only the right order of them gives digits.
      if (sampleOf(text.with("encoding", encoding)).stream()
          .flatMap(first -> first.rows().stream())
          .anyMatch(row -> DIGITS.matcher(row.values().toString()).find())) {
        return file.with("encoding", encoding);
      }
    }
    return file;
  }

  /** Adds the settings that go with the source's format. */
  private static SourceTrial completed(SourceTrial source) {
    return switch (source.format()) {
      case "csv", "tsv" -> CsvGuess.completed(source);
      case "json", "jsonl" ->
          source.isTopic() || source.has("records") ? source : withRecords(source);
      case "text" -> source.has("parse") ? source : withLogPattern(source);
      default -> source;
    };
  }

  private static SourceTrial withLogPattern(SourceTrial text) {
    List<Row> lines = text.sample().rows();
    for (String regex : LOG_PATTERNS) {
      Pattern pattern = Pattern.compile(regex);
      long matches =
          lines.stream()
              .filter(line -> pattern.matcher(String.valueOf(line.get(0))).find())
              .count();
      if (matches > 0 && 2 * matches >= lines.size()) {
        return text.with("parse", regex);
      }
    }
    return text;
  }

  /** Takes the items of an array for the events, if they are better ones than the documents. */
  private static SourceTrial withRecords(SourceTrial json) {
    List<Row> documents = json.sample().rows();
    Map<String, Integer> items = new HashMap<>();
    for (Row document : documents) {
      FieldProfile.forEachLeaf(
          document,
          (path, value) -> {
            if (value instanceof List<?> list && !list.isEmpty() && list.get(0) instanceof Map) {
              items.merge(path, list.size(), Integer::sum);
            }
          });
    }
    Optional<SourceTrial> inner =
        items.keySet().stream()
            .sorted()
            .max(Comparator.comparing(items::get))
            .map(path -> json.with("records", path));
    if (inner.isEmpty()) {
      return json;
    }
    boolean isWrapper =
        TimeGuess.of(documents).isEmpty()
            || (documents.size() == 1 && TimeGuess.of(inner.get().sample().rows()).isPresent());
    return isWrapper ? inner.get() : json;
  }

  private static boolean reads(SourceTrial guess) {
    return sampleOf(guess).filter(FirstRecords::areMostlyRead).isPresent();
  }

  private static Optional<FirstRecords> sampleOf(SourceTrial guess) {
    try {
      return Optional.of(guess.sample());
    } catch (JobException | RunException wrongGuess) {
      return Optional.empty();
    }
  }

  private static boolean hasExtension(String name, String extensions) {
    return name.matches("(?is).*\\.(" + extensions + ")(\\.(gz|zstd?|bz2|zip))?");
  }
}
