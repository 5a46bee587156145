package dev.mullion.source.history;

import dev.mullion.job.JobException;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.source.Demand;
import dev.mullion.source.PartOrigins;
import dev.mullion.source.Source;
import dev.mullion.source.SourceContext;
import dev.mullion.source.SourceSchema;
import dev.mullion.source.SourceTime;
import dev.mullion.source.read.BatchOutputs;
import dev.mullion.source.read.StreamReads;
import dev.mullion.source.read.StreamSource;
import dev.mullion.source.sequence.SequenceSource;
import dev.mullion.time.TimeSetting;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Timing;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.metrics.MetricResults;

/**
 * {@code history: {file, until}} beside {@code kafka}: the events before {@code until} come from
 * files, in any order, and the rest from the topic.
 */
public final class HistorySource implements Source {
  private final SourceContext context;
  private final StreamSource live;
  private final SequenceSource files;
  private final Setting untilSetting;
  private final Instant until;

  /** Once it has, the files need not exist any more. */
  private boolean hasLoaded;

  /** Puts before {@code live} the history that its settings, {@code entry}, ask for. */
  public HistorySource(
      Settings entry,
      SourceContext context,
      StreamSource live,
      BiFunction<Settings, SourceContext, SequenceSource> fileSource) {
    Settings history = entry.require("history").settings();
    history.require("file", "past/*.csv");
    for (String key : List.of("replay", "lag", "max_jump")) {
      history.refuse(
          key,
          "does nothing in a history, whose events may be in any order and are never late; remove it");
    }
    TimeSetting time = SourceTime.read(entry, context.zone());
    switch (time.clock()) {
      case ARRIVAL ->
          entry.refuse("history", "needs events that have their own times; name the field in time");
      case KAFKA -> history.require("time", "ts");
      case FIELD ->
          history.refuse("time", "is the source's own in its history too; remove it here");
    }
    history.refuse("fields", "are the source's own in its history too; move them beside kafka");
    this.context = context;
    this.live = live;
    this.untilSetting = history.require("until", "2024-03-01T00:00:00Z");
    this.until = untilSetting.instant(time.zone()).truncatedTo(ChronoUnit.MILLIS);
    if (until.isAfter(Instant.now())) {
      throw untilSetting.invalid(
          "is in the future, so the files cannot hold all events before it; give a time that they reach");
    }
    this.files =
        fileSource.apply(history.inheriting(entry, "time", "fields").sharing("until"), context);
    if (files.timing().kind() != Timing.Kind.BATCH) {
      throw history
          .require("time")
          .error("a history needs events that have their own times; name the field");
    }
  }

  @Override
  public Timing timing() {
    return live.timing();
  }

  /** The files may spell a value otherwise than the topic's format types it. */
  @Override
  public SourceSchema schema() {
    return new SourceSchema(live.schema().time(), files.schema().declared());
  }

  @Override
  public String describe() {
    return "until " + until + " " + files.describe() + "; from then on " + live.describe();
  }

  @Override
  public Optional<Duration> lag() {
    return live.lag();
  }

  @Override
  public Optional<List<String>> check(Demand demand) {
    live.check(demand);
    // The two sides' rows need not have the same fields.
    return Optional.empty();
  }

  @Override
  public void checkFirstRun(Demand demand) {
    // A load that is resumed reads its files again from the middle, which no pipe allows.
    files.checkForCluster();
    files.check(demand);
  }

  @Override
  public boolean recentlyLacks(String field) {
    return live.recentlyLacks(field);
  }

  @Override
  public List<Path> inputs() {
    return ifFilesExist(files::inputs).orElse(List.of());
  }

  @Override
  public Optional<Start> start(Demand demand, List<String> saved) {
    long handover = until.toEpochMilli();
    List<SavedHistory> splits =
        saved.stream()
            .map(text -> HistoryReader.resumable(text, context.name(), handover))
            .toList();
    hasLoaded = splits.stream().anyMatch(SavedHistory::hasLoaded);
    if (!hasLoaded) {
      checkFirstRun(demand);
    }
    Start start =
        live.start(demand, splits.stream().map(SavedHistory::live).toList()).orElseThrow();
    boolean hasGap = start.missingBefore() > handover;
    if (hasGap && saved.isEmpty()) {
      throw untilSetting.invalid(
          ("is further back than the topic reaches: because of its retention or start, events before %s may be missing."
                  + " Give files that reach that time, and move until there")
              .formatted(Instant.ofEpochMilli(start.missingBefore())));
    }
    return Optional.of(
        new Start(
            hasGap ? start.missingBefore() : Event.MIN_TIME,
            saved.isEmpty() ? Event.MIN_TIME : Math.max(handover, start.readBefore())));
  }

  @Override
  public Output read(Pipeline pipeline, String name, Demand demand) {
    long handover = until.toEpochMilli();
    var input =
        new HistoryReader.Input(
            context.name(),
            hasLoaded ? null : files.reads(demand).opener(demand),
            live.opener(demand),
            handover);
    return BatchOutputs.madeBy(
        new Handover(context.name(), handover),
        pipeline.apply(name, StreamReads.of(context.name(), input, pipeline.getOptions())),
        name + ":Sort",
        timing());
  }

  @Override
  public PartOrigins origins() {
    return Handover.origins(
        ifFilesExist(files::origins)
            .orElse((part, line) -> "history file " + (part + 1) + ":" + line),
        live.origins());
  }

  /** Only the live side has an order of arrival. */
  @Override
  public void scan(Demand demand, Visitor visitor) {
    live.scan(demand, visitor);
  }

  @Override
  public Optional<String> status(MetricResults metrics) {
    return live.status(metrics);
  }

  /** If they are missing and needed, {@link #start} says so. */
  private static <T> Optional<T> ifFilesExist(Supplier<T> question) {
    try {
      return Optional.of(question.get());
    } catch (JobException missing) {
      return Optional.empty();
    }
  }
}
