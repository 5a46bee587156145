package dev.mullion.source.message;

import dev.mullion.format.CaseTwins;
import dev.mullion.format.DeclaredFields;
import dev.mullion.format.RecordDecoder;
import dev.mullion.format.RecordParser;
import dev.mullion.job.JobException;
import dev.mullion.job.Settings;
import dev.mullion.row.Layout;
import dev.mullion.source.Demand;
import dev.mullion.time.TimeField;
import dev.mullion.time.TimeSetting;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** How a live source's bytes become rows with times: as JSON, or as the text field {@code line}. */
public record Decoding(
    boolean isText, TimeSetting time, DeclaredFields declared, Demand demand, Set<String> twins)
    implements Serializable {
  /** With the {@link CaseTwins} that the job's own names show. */
  public static Decoding of(
      boolean isText, TimeSetting time, DeclaredFields declared, Demand demand) {
    Decoding decoding = new Decoding(isText, time, declared, demand, Set.of());
    return decoding.withTwins(new CaseTwins(decoding.kept()).found());
  }

  public Decoding withTwins(Set<String> found) {
    return new Decoding(isText, time, declared, demand, found);
  }

  /** Whether the source says {@code format: text}. */
  public static boolean isText(Settings source) {
    return source
        .find("format")
        .map(f -> f.oneOf("json", "jsonl", "text"))
        .orElse("")
        .equals("text");
  }

  /** The fields of a row if they are known, having refused any other that the job names. */
  public Optional<List<String>> check() {
    if (!isText) {
      return Optional.empty();
    }
    demand
        .named()
        .forEach(
            (field, place) -> {
              if (RecordParser.TEXT_LAYOUT.indexOf(field) == Layout.ABSENT
                  && !declared.names().contains(field)) {
                throw new JobException(
                    "%s: text has no field \"%s\"; its only field is line".formatted(place, field));
              }
            });
    return Optional.of(RecordParser.TEXT_LAYOUT.names());
  }

  /** A decoder for one thread. */
  public RecordDecoder decoder() {
    return new RecordDecoder(parser(), time.field(), declared, "have its sender write UTF-8");
  }

  private RecordParser parser() {
    if (isText) {
      return RecordParser.text();
    }
    return CaseTwins.learning(
        demand.wholeRows() ? RecordParser.json() : RecordParser.json(kept()), kept(), twins);
  }

  /** The {@link #fields}, and those that are only declared. */
  public List<String> kept() {
    return Stream.concat(fields().stream(), declared.names().stream()).distinct().toList();
  }

  /** The fields that the job names, with the one that holds the time. */
  public List<String> fields() {
    List<String> fields = new ArrayList<>(demand.fields());
    TimeField field = time.field();
    if (field != null && !fields.contains(field.field().name())) {
      fields.add(field.field().name());
    }
    return fields;
  }
}
