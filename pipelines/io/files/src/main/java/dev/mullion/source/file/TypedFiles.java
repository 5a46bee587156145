package dev.mullion.source.file;

import dev.mullion.format.ChannelRange;
import dev.mullion.format.DeclaredFields;
import dev.mullion.format.RowSchema;
import dev.mullion.format.TypedFile;
import dev.mullion.format.TypedFileFormat;
import dev.mullion.job.JobException;
import dev.mullion.job.RunException;
import dev.mullion.row.Field;
import dev.mullion.row.Layout;
import dev.mullion.row.ValueType;
import dev.mullion.row.Values;
import dev.mullion.source.Demand;
import dev.mullion.source.sequence.Sequence;
import java.io.IOException;
import java.io.Serializable;
import java.nio.channels.SeekableByteChannel;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Files that carry their schemas. A column that only some of them have is null in the others. */
final class TypedFiles implements Serializable {
  private static final long serialVersionUID = 1;

  private final TypedFileFormat format;
  private final List<InputFile> files;
  private final ZoneId zone;

  /** The different schemas among the files. They are read once, where the job is launched. */
  private transient @Nullable Set<RowSchema> schemas;

  TypedFiles(TypedFileFormat format, List<InputFile> files, ZoneId zone) {
    this.format = format;
    this.files = files;
    this.zone = zone;
  }

  List<InputFile> files() {
    return files;
  }

  /** The types that hold in every file, and over them those that the job declares. */
  Map<String, ValueType> types(DeclaredFields declared) {
    Map<String, ValueType> types = new LinkedHashMap<>();
    List<String> names =
        schemas().stream()
            .flatMap(schema -> schema.valueTypes().keySet().stream())
            .distinct()
            .toList();
    Map<String, List<String>> spellings =
        names.stream().collect(Collectors.groupingBy(Layout::fold));
    for (RowSchema schema : schemas()) {
      Map<String, ValueType> own = schema.valueTypes();
      Layout columns = Layout.of(schema.names());
      for (String name : names) {
        if (Field.named(name).indexIn(columns) != Layout.ABSENT) {
          // The job's name reads whichever spelling this file has.
          String spelled =
              own.containsKey(name)
                  ? name
                  : Objects.requireNonNull(spellings.get(Layout.fold(name))).stream()
                      .filter(own::containsKey)
                      .findFirst()
                      .orElse(name);
          types.merge(name, own.getOrDefault(spelled, ValueType.ANY), TypedFiles::either);
        }
      }
    }
    for (String name : declared.names()) {
      types.keySet().removeIf(own -> Layout.fold(own).equals(Layout.fold(name)));
    }
    types.putAll(declared.types());
    return types;
  }

  /** Refuses files in which a column is no longer of the type that it had when the job began. */
  void requireTypes(Map<String, ValueType> promised, DeclaredFields declared) {
    Map<String, ValueType> now = types(declared);
    Layout columns = Layout.of(columns());
    promised.forEach(
        (name, type) -> {
          if (columns.indexOf(name) != Layout.ABSENT
              && either(type, now.getOrDefault(name, ValueType.ANY)) != type) {
            throw new RunException(
                "%s: the column %s has changed its type since the job began; restore it, or start the job again"
                    .formatted(files.get(0).name(), Values.describe(name)));
          }
        });
  }

  private static ValueType either(ValueType one, ValueType other) {
    if (one == other) {
      return one;
    }
    return one.isNumber() && other.isNumber() ? ValueType.DECIMAL : ValueType.ANY;
  }

  /** Every column that any of the files has. */
  List<String> columns() {
    return schemas().stream().flatMap(schema -> schema.names().stream()).distinct().toList();
  }

  /**
   * Refuses a field that the job names and no file has.
   *
   * @return the fields of a row, if all files have the same
   */
  Optional<List<String>> check(Demand demand) {
    List<String> lacking =
        demand.lacking(field -> schemas().stream().anyMatch(schema -> schema.mayHave(field)));
    if (!lacking.isEmpty()) {
      String name = lacking.get(0);
      List<String> found =
          schemas().stream().flatMap(schema -> schema.namesNear(name).stream()).distinct().toList();
      throw new JobException(files.get(0).name() + ": " + demand.describeLack(name, found));
    }
    boolean alike = schemas().stream().map(RowSchema::names).distinct().count() == 1;
    return alike ? Optional.of(columns()) : Optional.empty();
  }

  /** {@code demand} holds the source's own time and declared names. */
  Sequence records(Demand demand, DeclaredFields declared) {
    return new TypedRecords(this, demand.projection(), demand.time(), declared);
  }

  private Set<RowSchema> schemas() {
    if (schemas == null) {
      Set<RowSchema> found = new LinkedHashSet<>();
      for (int part = 0; part < files.size(); part++) {
        try (TypedFile file = open(part)) {
          found.add(file.schema());
        } catch (IOException e) {
          throw failure(part, e);
        }
      }
      schemas = found;
    }
    return schemas;
  }

  TypedFile open(int part) throws IOException {
    SeekableByteChannel channel = files.get(part).openChannel();
    try {
      byte[] head =
          new ChannelRange(channel, 0, channel.size(), FileKind.HEAD_BYTES)
              .readNBytes(FileKind.HEAD_BYTES);
      if (!format.recognizes(head)) {
        throw mistaken(head);
      }
      return format.open(channel, zone);
    } catch (IOException e) {
      IOUtils.closeQuietly(channel);
      throw e;
    }
  }

  private IOException mistaken(byte[] head) {
    if (head.length == 0) {
      return new IOException(
          "the file is empty, but " + label() + " has a schema even where it has no rows");
    }
    Optional<FileKind> kind = FileKind.of(head);
    if (kind.isPresent()) {
      return kind.get().refusalAs(label());
    }
    boolean isText = IntStream.range(0, head.length).allMatch(i -> head[i] < 0 || head[i] >= '\t');
    return new IOException(
        isText
            ? "the file is text, not "
                + label()
                + "; set format to csv, jsonl or text, or correct its name"
            : "the file does not begin as "
                + label()
                + " files do, so it is damaged or of another format");
  }

  private String label() {
    return StringUtils.capitalize(format.name());
  }

  RunException failure(int part, IOException cause) {
    return new RunException(files.get(part).name() + ": " + cause.getMessage(), cause);
  }
}
