package dev.mullion.init;

import dev.mullion.advise.Advisor;
import dev.mullion.init.SourceTrial.FirstRecords;
import dev.mullion.job.JobException;
import dev.mullion.job.Parameters;
import dev.mullion.job.Span;
import dev.mullion.row.Rejected;
import java.io.File;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Writes a job that runs on the given data. No name or value from the data goes into a comment. */
public final class FirstJob {
  /** A file is read to its end, so that what the job says of it holds for every row. */
  private static final long TOPIC_RECORDS = 1_000_000;

  private final SourceTrial source;
  private final @Nullable TimeGuess time;
  private final boolean isTimed;
  private final DataProfile data;

  private FirstJob(SourceTrial source, @Nullable TimeGuess time, boolean isTimed) {
    this.source = source;
    this.time = time;
    this.isTimed = isTimed;
    this.data = DataProfile.of(source, source.isTopic() ? TOPIC_RECORDS : Long.MAX_VALUE);
  }

  /** The job's YAML, which has been checked against the data. */
  public static String of(InitRequest request, Parameters parameters) {
    Map<String, Object> given = typed(request.settings());
    Object givenTime = given.remove("time");
    if (given.containsKey("lag") || given.containsKey("replay")) {
      throw new JobException(
          "init works out lag and replay itself; change them in the job that it prints");
    }
    Map<String, Object> top = request.s3().isEmpty() ? Map.of() : Map.of("s3", typed(request.s3()));
    SourceTrial bare = new SourceTrial(parameters, top, Map.of(), given, List.of());
    String brokers = request.brokers();
    SourceTrial source =
        brokers == null
            ? FormatGuess.ofFile(bare.with("file", pathOf(request.name())), request.name())
            : FormatGuess.ofTopic(bare.with("kafka", topicOf(request, brokers)));

    FirstRecords first = source.sample();
    if (first.rows().isEmpty()) {
      throw first.rejected().isEmpty()
          ? new JobException(request.name() + " has no records to look at")
          : unreadable(first.rejected().get(0));
    }
    TimeGuess time = givenTime == null ? TimeGuess.of(first.rows()).orElse(null) : null;
    Object setting =
        givenTime != null
            ? givenTime
            : time != null
                ? time.setting()
                : Map.of("clock", source.isTopic() ? "kafka" : "arrival");
    boolean onArrival = YamlText.of(setting).matches("\\{ *clock: *arrival *}");
    return new FirstJob(
            source.with("time", onArrival ? Map.of("clock", "arrival") : setting), time, !onArrival)
        .checkedText();
  }

  private String checkedText() {
    if (data.rejected() > data.events()) {
      throw unreadable(data.firstRejected().orElseThrow());
    }
    var plan = source.reader(text(Optional.of(Duration.ZERO))).checkedPlan(List.of());
    OptionalLong limit = source.isTopic() ? OptionalLong.of(TOPIC_RECORDS) : OptionalLong.empty();
    return text(
        isTimed ? new Advisor(plan, limit, Instant.now()).recommendedLag() : Optional.empty());
  }

  private String text(Optional<Duration> lag) {
    List<String> timeFields = time == null ? List.of() : time.fields();
    Optional<String> key = data.key(timeFields);
    Optional<String> measure = data.measure(timeFields);
    Map<String, String> types = data.types();
    // A declared field may be absent, so only the others show which row is the header.
    if (!isTimed && source.isCsv()) {
      key.or(() -> measure).ifPresent(types::remove);
    }
    if (time != null && time.fields().size() == 1) {
      types.replace(time.fields().get(0), "time");
    }

    StringBuilder job = new StringBuilder();
    job.append(
        String.format(
            Locale.ROOT,
            "# Written from %s%,d events. Save it, and start it with: mullion run FILE\n",
            data.isComplete() ? "" : "the first ",
            data.events()));
    source.top().forEach((name, value) -> line(job, name + ": " + YamlText.of(value)));
    addSource(job, lag, types);
    addStep(job, key, measure);
    line(job, "sinks:");
    line(job, "  - {from: per_window, stdout: true}");
    if (data.rejected() > 0 || !data.isComplete()) {
      line(
          job,
          String.format(
              Locale.ROOT,
              "  # Records that cannot be read, of which %,d were seen.",
              data.rejected()));
      line(job, "  - {from: rejected, file: rejected.jsonl}");
    }
    return job.toString();
  }

  private void addSource(StringBuilder job, Optional<Duration> lag, Map<String, String> types) {
    line(job, "sources:\n  " + SourceTrial.SOURCE + ":");
    source
        .settings()
        .forEach(
            (name, value) -> {
              remarkOn(name).ifPresent(remark -> line(job, "    # " + remark));
              line(job, "    " + YamlText.scalar(name) + ": " + YamlText.of(value));
            });
    if (isTimed) {
      addLag(job, lag);
    }
    if (!types.isEmpty() && !source.has("fields")) {
      line(job, "    fields:");
      types.forEach((name, type) -> line(job, "      " + YamlText.scalar(name) + ": " + type));
    }
  }

  private Optional<String> remarkOn(String setting) {
    if (setting.equals("kafka")) {
      return Optional.of("Without until, the job goes on to follow the topic.");
    } else if (!setting.equals("time")) {
      return Optional.empty();
    } else if (time != null && !time.extras().isEmpty()) {
      return Optional.of(
          "The " + String.join("", time.extras().keySet()) + " is a guess, so check it.");
    }
    return Optional.of(
        isTimed
            ? "A time without an offset is in UTC, unless the job has a zone."
            : "No field holds a time, so each event is timed as it is read.");
  }

  private void addLag(StringBuilder job, Optional<Duration> lag) {
    if (lag.isEmpty() && !source.isTopic()) {
      line(job, "    # The rows are in no order, so no lag would do. In a batch, none is late.");
    } else if (lag.isEmpty()) {
      line(job, "    # The events are in no order, so the lag spans them all.");
      line(job, "    lag: " + Span.format(data.span()));
    } else {
      line(job, "    # The lag is what mullion advise recommends.");
      line(job, "    lag: " + Span.format(lag.get()));
      if (!source.isTopic()) {
        line(job, "    # Without replay and lag the file is a batch, in which no row is late.");
        line(job, "    replay: true");
      }
    }
  }

  private void addStep(StringBuilder job, Optional<String> key, Optional<String> measure) {
    line(job, "steps:\n  per_window:\n    from: " + SourceTrial.SOURCE);
    key.ifPresent(name -> line(job, "    key: " + YamlText.of(name)));
    line(job, "    window: {type: fixed, size: " + data.windowSize() + "}");
    line(job, "    compute:\n      events: count(*)");
    measure.ifPresent(
        name -> {
          boolean sums = DataProfile.isAmount(name);
          String call = (sums ? "sum(" : "avg(") + YamlText.inExpression(name) + ")";
          line(job, (sums ? "      total: " : "      average: ") + YamlText.of(call));
        });
  }

  private static void line(StringBuilder job, String text) {
    job.append(text).append('\n');
  }

  /** In full, since a path in a job starts at wherever the job is saved. */
  private static String pathOf(String name) {
    if (name.matches("\\w+://.*")) {
      return name;
    }
    File file = new File(name);
    if (name.equals("-") || (file.exists() && !file.isFile() && !file.isDirectory())) {
      throw new JobException(
          "init reads its input more than once, so it cannot take a pipe; save it to a file");
    }
    if (!file.exists() && name.matches("[^*?\\[{]*")) {
      throw new JobException(
          "no file is at " + name + "; if it is a topic, add --brokers HOST:PORT");
    }
    return file.getAbsolutePath();
  }

  private static Map<String, Object> topicOf(InitRequest request, String brokers) {
    Map<String, Object> kafka = new LinkedHashMap<>();
    kafka.put("brokers", new YamlText.Typed(brokers));
    kafka.put("topic", request.name());
    kafka.put("until", "end");
    if (!request.properties().isEmpty()) {
      kafka.put("properties", typed(request.properties()));
    }
    return kafka;
  }

  private static Map<String, Object> typed(Map<String, String> settings) {
    Map<String, Object> typed = new LinkedHashMap<>();
    settings.forEach((key, value) -> typed.put(key, new YamlText.Typed(value)));
    return typed;
  }

  private static JobException unreadable(Rejected first) {
    return new JobException(
        "most records cannot be read, such as %s: %s\nGive init the setting with --with, as in --with encoding=windows-1252 or --with 'time={field: ts, format: d/M/yyyy}'."
            .formatted(first.origin(), first.message()));
  }
}
