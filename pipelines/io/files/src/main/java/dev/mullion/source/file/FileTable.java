package dev.mullion.source.file;

import dev.mullion.format.DeclaredFields;
import dev.mullion.format.RecordDecoder.Accepted;
import dev.mullion.format.RecordDecoder.Outcome;
import dev.mullion.format.RecordDecoder.Refused;
import dev.mullion.job.JobException;
import dev.mullion.job.RunException;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.row.Key;
import dev.mullion.row.KeyFields;
import dev.mullion.row.Row;
import dev.mullion.row.ValueType;
import dev.mullion.source.Demand;
import dev.mullion.source.SourceSchema;
import dev.mullion.source.sequence.Mark;
import dev.mullion.source.sequence.Sequence;
import dev.mullion.transforms.lookup.PackedTable;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a job's {@code tables}: a file that is read whole, by the rules of a file source.
 */
public final class FileTable implements Serializable {
  private static final long serialVersionUID = 1;

  private final String shown;
  private final String place;
  private final FilePattern pattern;
  private final FileDialect dialect;
  private final TypedFileChoice typedChoice;
  private final DeclaredFields declared;
  private final @Nullable Duration refresh;

  /** What the steps were told, which a file that is read again must keep to. */
  private @Nullable Map<String, ValueType> promised;

  /** Reads the settings, and touches nothing. */
  public FileTable(Settings settings, ZoneId zone) {
    List<String> keys = new ArrayList<>(List.of("file", "fields", "refresh"));
    keys.addAll(FileDialect.KEYS);
    Setting file = settings.only(keys).require("file", "users.csv");
    this.shown = file.toString();
    this.place = file.location();
    this.pattern = FilePattern.read(file).absolute();
    this.dialect = FileDialect.read(settings);
    this.typedChoice = TypedFileChoice.read(settings, zone);
    this.declared = DeclaredFields.read(settings, null, zone);
    this.refresh = settings.find("refresh").flatMap(Setting::durationOrNever).orElse(null);
  }

  public SourceSchema schema() {
    if (promised == null) {
      promised = typedChoice.types(() -> typedChoice.among(files()), declared);
    }
    return new SourceSchema(null, promised);
  }

  public Optional<Duration> refresh() {
    return Optional.ofNullable(refresh);
  }

  public String describe() {
    return "the file " + shown;
  }

  public List<Path> inputs() {
    return files().stream().map(InputFile::location).toList();
  }

  /** The table's columns, which must include the {@code named} ones. */
  public List<String> fields(List<String> named) {
    TypedFiles typed = typedChoice.among(files()).orElse(null);
    if (typed != null) {
      typed.check(Demand.ofWholeRows(named).withOptional(declared.names()));
      return typed.columns();
    }
    FileRecords records = records(Demand.ofWholeRows(named));
    return records
        .check()
        .orElseGet(
            () -> {
              Set<String> fields = new LinkedHashSet<>();
              forEachRow(records, (row, origin) -> fields.addAll(row.layout().names()));
              return fields.isEmpty() ? named : List.copyOf(fields);
            });
  }

  /**
   * Reads the rows as they are now. One with a null key is left out, since it matches nothing.
   *
   * @param named all the fields that the job names
   */
  public PackedTable<Key, Row> load(KeyFields keyFields, List<String> named) {
    List<String> others = named.stream().filter(name -> !keyFields.names().contains(name)).toList();
    Sequence records = checked(Demand.ofWholeRows(keyFields.names()).withOptional(others));
    var rows = new PackedTable<>(Key.coder(), new TableRowCoder());
    forEachRow(
        records,
        (row, origin) -> {
          Key key = keyFields.keyOf(row);
          Row earlier = key.hasNull() ? null : rows.putIfAbsent(key, row);
          if (earlier != null && !KeyFields.areEqual(earlier, row)) {
            throw new RunException(
                "%s: a table may have only one row for each %s, but %s has two that differ, %s and %s; remove one"
                    .formatted(origin, String.join(" and ", keyFields.names()), key, earlier, row));
          }
        });
    return rows;
  }

  private Sequence checked(Demand demand) {
    TypedFiles typed = typedChoice.among(files()).orElse(null);
    if (typed == null) {
      FileRecords text = records(demand);
      text.check();
      return text.withTwinsFound();
    }
    Demand all = demand.withOptional(declared.names());
    typed.check(all);
    typed.requireTypes(Objects.requireNonNullElse(promised, Map.of()), declared);
    return typed.records(all, declared);
  }

  private static void forEachRow(Sequence records, BiConsumer<Row, String> action) {
    try (Sequence.Cursor cursor = records.open(Mark.START, Mark.END)) {
      for (Outcome outcome = cursor.next(); outcome != null; outcome = cursor.next()) {
        String origin = records.origins().describe(cursor.part(), cursor.line());
        if (outcome instanceof Refused record) {
          throw new RunException(
              origin + ": a table's rows must all be readable, but " + record.message());
        }
        action.accept(((Accepted) outcome).row(), origin);
      }
    }
  }

  private FileRecords records(Demand demand) {
    return FileRecords.of(
        TextFile.in(files(), dialect), dialect, demand.withOptional(declared.names()), declared);
  }

  private List<InputFile> files() {
    try {
      List<InputFile> files = pattern.find();
      if (files.get(0).isPipe()) {
        throw new IOException("is a pipe, but a table is read more than once; save it to a file");
      }
      return files;
    } catch (IOException e) {
      throw new JobException(place + ": file \"" + shown + "\" " + e.getMessage(), e);
    }
  }
}
