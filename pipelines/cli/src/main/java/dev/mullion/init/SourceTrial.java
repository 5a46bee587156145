package dev.mullion.init;

import dev.mullion.job.Parameters;
import dev.mullion.jobfile.JobFile;
import dev.mullion.jobfile.JobReader;
import dev.mullion.row.Rejected;
import dev.mullion.row.Row;
import dev.mullion.source.Demand;
import dev.mullion.source.Source;
import dev.mullion.transforms.event.Event;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;

/**
 * A source's settings so far, which can be tried on the data. It reads just as a job would.
 *
 * @param top the job's settings outside its source
 * @param given the user's settings, which win over every guess
 * @param header fields by which a CSV file's header is told from the rows above it
 */
record SourceTrial(
    Parameters parameters,
    Map<String, Object> top,
    Map<String, Object> guessed,
    Map<String, Object> given,
    List<String> header) {
  static final String SOURCE = "events";

  /** Messages about the settings name this in place of a job file. */
  private static final Path ORIGIN = Path.of("init");

  private static final int SAMPLE_RECORDS = 1_000;

  /** The first records. */
  record FirstRecords(List<Row> rows, List<Rejected> rejected) {
    boolean areMostlyRead() {
      return rows.size() > rejected.size();
    }
  }

  SourceTrial with(String key, Object value) {
    Map<String, Object> more = new LinkedHashMap<>(guessed);
    more.put(key, value);
    return new SourceTrial(parameters, top, more, given, header);
  }

  SourceTrial withHeader(List<String> fields) {
    return new SourceTrial(parameters, top, guessed, given, fields);
  }

  Map<String, Object> settings() {
    Map<String, Object> all = new LinkedHashMap<>(guessed);
    all.putAll(given);
    return all;
  }

  boolean has(String key) {
    return settings().containsKey(key);
  }

  boolean isTopic() {
    return has("kafka");
  }

  String format() {
    Object format = settings().getOrDefault("format", "");
    return format instanceof YamlText.Typed typed ? typed.text() : format.toString();
  }

  boolean isCsv() {
    return format().matches("[ct]sv");
  }

  JobReader reader(String job) {
    return JobReader.of(JobFile.parse(job, ORIGIN, parameters));
  }

  FirstRecords sample() {
    FirstRecords first = new FirstRecords(new ArrayList<>(), new ArrayList<>());
    with("time", Map.of("clock", "arrival"))
        .scan(SAMPLE_RECORDS, event -> first.rows.add(event.value()), first.rejected::add);
    return first;
  }

  /** Reads up to {@code limit} records, and returns whether those were all. */
  boolean scan(long limit, Consumer<Event<Row>> events, Consumer<Rejected> rejected) {
    Map<String, Object> settings = settings();
    if (isTopic() && !Map.of("clock", "arrival").equals(settings.get("time"))) {
      settings.put("lag", "0s");
    }
    Map<String, Object> job = new LinkedHashMap<>(top);
    job.put("sources", Map.of(SOURCE, settings));
    Source source = reader(YamlText.of(job)).plan().sources().get(0).source();
    Demand demand = Demand.ofWholeRows(header);
    source.check(demand);
    try {
      source.scan(demand, new UpToLimit(limit, events, rejected));
      return true;
    } catch (CancellationException atLimit) {
      return false;
    }
  }

  /** Stops at the limit even if every record is rejected, as under a wrong guess. */
  private static final class UpToLimit implements Source.Visitor {
    private final Consumer<Event<Row>> events;
    private final Consumer<Rejected> rejected;
    private long left;

    UpToLimit(long limit, Consumer<Event<Row>> events, Consumer<Rejected> rejected) {
      this.left = limit;
      this.events = events;
      this.rejected = rejected;
    }

    @Override
    public boolean event(Event<Row> event) {
      count();
      events.accept(event);
      return true;
    }

    @Override
    public void rejected(Rejected record) {
      count();
      rejected.accept(record);
    }

    private void count() {
      if (left-- == 0) {
        throw new CancellationException();
      }
    }
  }
}
