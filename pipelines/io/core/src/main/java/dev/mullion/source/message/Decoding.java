package dev.mullion.source.message;

import dev.mullion.format.DeclaredFields;
import dev.mullion.format.LinePattern;
import dev.mullion.format.MessageFormat;
import dev.mullion.format.MessageReading;
import dev.mullion.format.RecordParser;
import dev.mullion.format.RowSchema;
import dev.mullion.format.TextFormat;
import dev.mullion.job.JobException;
import dev.mullion.job.Settings;
import dev.mullion.row.Field;
import dev.mullion.row.Layout;
import dev.mullion.row.ValueType;
import dev.mullion.source.Demand;
import dev.mullion.source.SourceSchema;
import dev.mullion.source.SourceTime;
import dev.mullion.time.TimeField;
import dev.mullion.time.TimeSetting;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * How a live source's messages become rows with times.
 *
 * @param demand the job's, with the source's time and declared fields
 */
public record Decoding(
    MessageReading format, TimeSetting time, DeclaredFields declared, Demand demand)
    implements Serializable {
  /**
   * Reads {@code time} and {@code fields} from a source's settings, for a job that names nothing.
   */
  public static Decoding read(Settings source, MessageFormat format, ZoneId zone) {
    TimeSetting time = SourceTime.read(source, zone);
    DeclaredFields declared = DeclaredFields.read(source, time.field(), time.zone());
    Demand own =
        Demand.ofWholeRows(List.of()).withTime(time.field(), source.require("time").location());
    return new Decoding(format.reading(source, time.zone()), time, declared, own);
  }

  /** The same for a job that needs {@code needed}. */
  public Decoding meeting(Demand needed) {
    TimeField field = time.field();
    String place = field == null ? "" : demand.named().getOrDefault(field.field().name(), "");
    return new Decoding(
        format, time, declared, needed.withTime(field, place).withOptional(declared.names()));
  }

  public Decoding withTwins(Set<String> found) {
    return new Decoding(format, time, declared, demand.withTwins(found));
  }

  /** The types that the format fixes, and over them those that the job declares. */
  public SourceSchema schema() {
    Map<String, ValueType> types =
        new LinkedHashMap<>(format.schema().map(RowSchema::valueTypes).orElse(Map.of()));
    declared
        .names()
        .forEach(
            name -> types.keySet().removeIf(typed -> Layout.fold(typed).equals(Layout.fold(name))));
    types.putAll(declared.types());
    return new SourceSchema(time.field(), types);
  }

  /**
   * The fields of a row if the format fixes them, having refused any other that the job names.
   *
   * @param added the fields that the source adds to each row
   */
  public Optional<List<String>> check(List<String> added) {
    RowSchema schema = format.schema().orElse(null);
    if (schema == null) {
      return Optional.empty();
    }
    Layout all = Layout.of(schema.names()).plus(added);
    List<String> lacking = demand.lacking(name -> Field.named(name).indexIn(all) != Layout.ABSENT);
    if (!lacking.isEmpty()) {
      String name = lacking.get(0);
      throw new JobException(
          all.names().equals(RecordParser.TEXT_LAYOUT.names())
              ? "%s: text has no field \"%s\"; its only field is line"
                  .formatted(placeOf(name), name)
              : placeOf(name)
                  + ": the source's format has "
                  + demand.describeLack(name, all.names()));
    }
    LinePattern pattern = format instanceof TextFormat.Messages text ? text.pattern() : null;
    return Optional.of((pattern == null ? all : pattern.layout(demand.kept()).plus(added)).names());
  }

  /** Where the job names a required field, which may be a part of its time. */
  public String placeOf(String name) {
    TimeField field = time.field();
    return demand
        .named()
        .getOrDefault(
            name, field == null ? "" : demand.named().getOrDefault(field.field().name(), ""));
  }

  /** The fields that the job names and only records can show to exist, but for the time's. */
  public List<String> doubtful() {
    TimeField field = time.field();
    return demand.fields().stream()
        .filter(name -> field == null || !name.equals(field.field().name()))
        .toList();
  }

  /** A decoder for one thread. */
  public EventDecoder decoder() {
    return new EventDecoder(format.decoder(demand.projection()), time.field(), declared);
  }
}
