package dev.mullion.source.file;

import dev.mullion.format.DeclaredFields;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.source.Demand;
import dev.mullion.source.PartOrigins;
import dev.mullion.source.SourceContext;
import dev.mullion.source.SourceSchema;
import dev.mullion.source.sequence.Reading;
import dev.mullion.source.sequence.SequenceReads;
import dev.mullion.source.sequence.SequenceSource;
import dev.mullion.time.TimeField;
import dev.mullion.time.TimeSetting;
import dev.mullion.transforms.event.Timing;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.beam.sdk.Pipeline;
import org.jspecify.annotations.Nullable;

/** {@code file: PATH}: events from a file, the files that a glob matches, or standard input. */
public final class FileSource implements SequenceSource {
  private final SourceContext context;
  private final Setting file;
  private final FilePattern pattern;
  private final Dialect dialect;
  private final TimeSetting time;
  private final DeclaredFields declared;
  private final String timePlace;
  private final Reading reading;

  /** Found once, so that every part of the job numbers the same files. */
  private @Nullable List<InputFile> files;

  public FileSource(Settings settings, SourceContext context) {
    List<String> keys =
        new ArrayList<>(List.of("file", "time", "fields", "replay", "lag", "max_jump"));
    keys.addAll(Dialect.KEYS);
    settings.only(keys);
    this.context = context;
    this.file = settings.require("file");
    this.pattern = FilePattern.read(file);
    this.dialect = Dialect.read(settings);
    this.time = TimeSetting.read(settings, context.zone());
    this.declared = DeclaredFields.read(settings, time.field(), time.zone());
    this.timePlace = settings.require("time").location();
    this.reading = Reading.ofFinite(settings, time.clock());
  }

  @Override
  public Timing timing() {
    return reading.timing();
  }

  @Override
  public boolean followsPipe() {
    return reading.kind() != Timing.Kind.BATCH && pattern.isPipe();
  }

  @Override
  public SourceSchema schema() {
    return new SourceSchema(time.field(), declared.types());
  }

  @Override
  public String describe() {
    return (pattern.isStdin() ? "standard input" : "the file " + file)
        + (reading.kind() == Timing.Kind.REPLAY ? ", replayed in row order and " : ", ")
        + time.describe();
  }

  @Override
  public Optional<Duration> lag() {
    return reading.lag();
  }

  @Override
  public Optional<List<String>> check(Demand demand) {
    return records(demand.named(), /* wholeRows= */ true).check();
  }

  @Override
  public void checkForCluster() {
    if (pattern.isPipe()) {
      throw file.invalid(
          "is a pipe, which a cluster's workers cannot read; save it to a file that they can");
    }
  }

  @Override
  public List<Path> inputs() {
    return files().stream()
        .filter(input -> !input.isPipe())
        .map(input -> Path.of(input.path()))
        .toList();
  }

  @Override
  public Output read(Pipeline pipeline, String name, Demand demand) {
    return reads(demand).read(pipeline, name, demand);
  }

  @Override
  public PartOrigins origins() {
    return FileRecords.originsOf(files());
  }

  @Override
  public void scan(Demand demand, Visitor visitor) {
    reads(demand).scan(visitor);
  }

  @Override
  public SequenceReads reads(Demand demand) {
    return new SequenceReads(
        records(demand.named(), demand.wholeRows()).withTwinsFound(List.of()), context, reading);
  }

  FileRecords records(Map<String, String> named, boolean wholeRows) {
    Map<String, String> places = new LinkedHashMap<>();
    TimeField timeField = time.field();
    if (timeField != null) {
      places.put(timeField.field().name(), timePlace);
    }
    named.forEach(
        (name, place) -> {
          if (!declared.names().contains(name)) {
            places.putIfAbsent(name, place);
          }
        });
    return new FileRecords(files(), dialect, Wanted.of(places, wholeRows, declared), timeField);
  }

  private List<InputFile> files() {
    if (files == null) {
      try {
        files =
            pattern.find().stream()
                .map(input -> input.named(context.redactor().redact(input.name())))
                .toList();
      } catch (IOException e) {
        throw file.invalid(String.valueOf(e.getMessage()));
      }
    }
    return files;
  }
}
