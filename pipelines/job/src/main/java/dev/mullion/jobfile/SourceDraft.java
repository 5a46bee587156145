package dev.mullion.jobfile;

import dev.mullion.job.JobException;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.plan.JobHistory.SourceEntry;
import dev.mullion.plan.PlannedSource;
import dev.mullion.plan.StreamShape;
import dev.mullion.source.Demand;
import dev.mullion.source.Source;
import dev.mullion.source.SourceContext;
import dev.mullion.time.Disorder;
import dev.mullion.transforms.event.Event;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** One entry of a job's {@code sources}, while the job is being read. */
final class SourceDraft {
  private final JobFile job;
  private final Settings settings;
  private final String kind;
  private final int number;
  private final IntFunction<Source> maker;
  private final Source source;
  private final SourceFields fields = new SourceFields(this::accepts);
  private boolean asksServers;

  SourceDraft(
      JobFile job,
      Settings settings,
      int number,
      String kind,
      BiFunction<Settings, SourceContext, Source> connector) {
    this.job = job;
    this.settings = settings;
    this.kind = kind;
    this.number = number;
    this.maker =
        index -> {
          var context =
              new SourceContext(settings.name(), index, job.zone(), job.parameters().redactor());
          return connector.apply(settings, context);
        };
    this.source = maker.apply(number);
    fields.declare(source.schema());
  }

  String name() {
    return settings.name();
  }

  Source source() {
    return source;
  }

  SourceFields fields() {
    return fields;
  }

  StreamDraft stream() {
    return new StreamDraft(StreamShape.of(List.of(), source.timing()), fields);
  }

  void mayAskServers() {
    asksServers = true;
  }

  void readHeader() {
    source.check(fields.demand()).ifPresent(fields::learn);
  }

  /**
   * Whether the source, which has passed its check, would pass it if a step named {@code field}.
   */
  private boolean accepts(String field) {
    try {
      source.check(Demand.ofWholeRows(List.of(field)));
    } catch (JobException lacksIt) {
      return false;
    }
    return !asksServers || !source.recentlyLacks(field);
  }

  /** What tells a later run that it has the same source. */
  SourceEntry entry() {
    Setting topic =
        kind.equals("kafka") ? settings.require(kind).settings().require("topic") : null;
    String input =
        topic == null
            ? kind
            : topic.list().stream()
                .map(Setting::toString)
                .collect(Collectors.joining(SourceEntry.BETWEEN_TOPICS));
    return new SourceEntry(name(), job.parameters().redactor().redact(input), Event.MIN_TIME);
  }

  PlannedSource plan(Set<String> typed) {
    return new PlannedSource(
        name(),
        kind,
        number,
        source,
        fields.schema(typed),
        fields.demand(),
        lag -> Disorder.withLag(settings, lag),
        maker);
  }
}
