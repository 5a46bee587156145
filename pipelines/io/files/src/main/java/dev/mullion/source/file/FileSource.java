package dev.mullion.source.file;

import dev.mullion.format.DeclaredFields;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.source.Demand;
import dev.mullion.source.PartOrigins;
import dev.mullion.source.SourceContext;
import dev.mullion.source.SourceSchema;
import dev.mullion.source.SourceTime;
import dev.mullion.source.sequence.ReadMode;
import dev.mullion.source.sequence.Sequence;
import dev.mullion.source.sequence.SequenceReads;
import dev.mullion.source.sequence.SequenceSource;
import dev.mullion.time.TimeSetting;
import dev.mullion.transforms.event.Timing;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.beam.sdk.Pipeline;
import org.jspecify.annotations.Nullable;

/** {@code file: PATH}: events from a file, the files that a glob matches, or standard input. */
public final class FileSource implements SequenceSource {
  private final SourceContext context;
  private final Setting file;
  private final FilePattern pattern;
  private final FileDialect dialect;
  private final TypedFileChoice typedChoice;
  private final TimeSetting time;
  private final DeclaredFields declared;
  private final String timePlace;
  private final ReadMode reading;

  /** Found once, so that every part of the job numbers the same files. */
  private @Nullable List<InputFile> files;

  private @Nullable List<TextFile> textFiles;
  private @Nullable TypedFiles typedFiles;

  public FileSource(Settings settings, SourceContext context) {
    List<String> keys =
        new ArrayList<>(List.of("file", "time", "fields", "replay", "lag", "max_jump"));
    keys.addAll(FileDialect.KEYS);
    settings.only(keys);
    this.context = context;
    this.file = settings.require("file");
    this.pattern = FilePattern.read(file);
    this.dialect = FileDialect.read(settings);
    this.time = SourceTime.read(settings, context.zone());
    this.typedChoice = TypedFileChoice.read(settings, time.zone());
    this.declared = DeclaredFields.read(settings, time.field(), time.zone());
    this.timePlace = settings.require("time").location();
    this.reading = ReadMode.ofFinite(settings, time.clock());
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
    return new SourceSchema(time.field(), typedChoice.types(this::typedFiles, declared));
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
    return typedFiles()
        .map(typed -> typed.check(withOwn(demand)))
        .orElseGet(() -> records(demand.withWholeRows(true)).check());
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
    return files().stream().filter(input -> !input.isPipe()).map(InputFile::location).toList();
  }

  @Override
  public Output read(Pipeline pipeline, String name, Demand demand) {
    return reads(demand).read(pipeline, name, demand);
  }

  @Override
  public PartOrigins origins() {
    return FileRecords.originsOf(textFiles().stream().map(TextFile::stored).toList());
  }

  @Override
  public void scan(Demand demand, Visitor visitor) {
    reads(demand).scan(visitor);
  }

  @Override
  public SequenceReads reads(Demand demand) {
    Sequence records =
        typedFiles()
            .map(typed -> typed.records(withOwn(demand), declared))
            .orElseGet(() -> records(demand).withTwinsFound());
    return new SequenceReads(records, context, reading);
  }

  FileRecords records(Demand demand) {
    return FileRecords.of(textFiles(), dialect, withOwn(demand), declared);
  }

  private Demand withOwn(Demand demand) {
    return demand.withTime(time.field(), timePlace).withOptional(declared.names());
  }

  private Optional<TypedFiles> typedFiles() {
    if (typedFiles == null) {
      typedFiles = typedChoice.among(files()).orElse(null);
    }
    return Optional.ofNullable(typedFiles);
  }

  private List<TextFile> textFiles() {
    if (textFiles == null) {
      textFiles = TextFile.in(files(), dialect);
    }
    return textFiles;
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
