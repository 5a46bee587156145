package dev.mullion.plan;

import static java.util.Objects.requireNonNull;

import dev.mullion.flow.Origins;
import dev.mullion.job.Settings;
import dev.mullion.plan.JobHistory.SourceEntry;
import dev.mullion.source.PartOrigins;
import dev.mullion.transforms.event.Event;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The numbers by which events name their sources. A source keeps the one that it had in earlier
 * runs, wherever it now stands in the job, and a new source gets one that none has had.
 */
final class SourceNumbers {
  private final List<SourceEntry> entries;
  private final Map<String, Integer> numbers = new HashMap<>();

  SourceNumbers(Job job, List<SourceEntry> earlier) {
    entries = new ArrayList<>(earlier);
    job.sources()
        .forEach(
            (name, settings) -> {
              String input = job.parameters().redactor().redact(inputOf(settings));
              numbers.put(name, numberOrAdd(new SourceEntry(name, input, Event.MIN_TIME)));
            });
  }

  private static String inputOf(Settings source) {
    String kind = ConnectorChoice.of("source", source, Connectors.sources()).getKey();
    return kind.equals("kafka")
        ? source.require(kind).settings().find("topic").map(Object::toString).orElse(kind)
        : kind;
  }

  private int numberOrAdd(SourceEntry source) {
    int number =
        IntStream.range(0, entries.size())
            .filter(i -> entries.get(i).isSameSource(source))
            .findFirst()
            .orElse(entries.size());
    if (number == entries.size()) {
      entries.add(source);
    }
    return number;
  }

  int of(String source) {
    return requireNonNull(numbers.get(source));
  }

  boolean isSameAs(SourceNumbers other) {
    return numbers.equals(other.numbers);
  }

  List<SourceEntry> entries() {
    return List.copyOf(entries);
  }

  /** Also names the events of a source that is gone, since they may still wait in a step. */
  Origins origins(List<PlannedSource> sources) {
    List<PartOrigins> origins = new ArrayList<>();
    for (SourceEntry entry : entries) {
      String input = entry.input();
      origins.add((part, offset) -> input + "/" + part + "@" + offset);
    }
    sources.forEach(source -> origins.set(of(source.name()), source.source().origins()));
    return new Origins(origins);
  }
}
