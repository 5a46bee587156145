package dev.mullion.jobfile;

import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.job.Spelling;
import dev.mullion.plan.JobPlan;
import dev.mullion.sink.Sink;
import dev.mullion.sink.SinkContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** Reads a job's {@code sinks}. */
final class SinkReader {
  private final JobFile job;
  private final Map<String, StreamDraft> streams;
  private final SinkContext context;
  private final Map<String, BiFunction<Settings, SinkContext, Sink>> kinds = Connectors.sinks();
  private final Map<String, Integer> timesNamed = new HashMap<>();

  SinkReader(JobFile job, Map<String, StreamDraft> streams, boolean live, boolean piped) {
    this.job = job;
    this.streams = streams;
    this.context = new SinkContext(job.zone(), live, piped, job.parameters().redactor());
  }

  List<SinkDraft> read() {
    List<SinkDraft> sinks = new ArrayList<>();
    job.sinks().forEach(entry -> sinks.add(read(entry.settings().sharing("from", "emit_from"))));
    return sinks;
  }

  private SinkDraft read(Settings settings) {
    var kind = ConnectorChoice.of("sink", settings, kinds);
    refuseDelivery(kind.getKey(), settings);
    Sink sink = kind.getValue().apply(settings, context);

    Setting from =
        settings
            .find("from")
            .orElseThrow(
                () ->
                    settings.error(
                        "a sink needs \"from\", the name of the step whose rows it gets"));
    StreamDraft stream = streamNamedBy(from);
    stream.fields().requireAll();
    if (stream.shape().explodedPanes() && sink.reads() == Sink.Reads.EVERY_CHANGE) {
      throw from.invalid(
          "explodes panes, so a later pane could leave an earlier one's rows in %s; write the window's own rows, or remove its early and allowed_lateness"
              .formatted(sink.describe()));
    }
    if (stream.shape().isNeverFinal() && sink.reads() == Sink.Reads.FINAL_ROWS) {
      throw from.invalid(
          "has no final rows, which are all that %s takes: a global window is final only when its input ends, and this one never does; use a window that ends, or a sink that takes panes"
              .formatted(sink.describe()));
    }
    if (from.is(JobPlan.REJECTED)) {
      settings.refuse(
          "emit_from", "does not work with rejected rows, which may have no time; remove it");
    }
    long emitFrom =
        settings
            .find("emit_from")
            .map(time -> time.instant(job.zone()).toEpochMilli())
            .orElse(Long.MIN_VALUE);

    String name = from.text() + ".to." + kind.getKey();
    int times = timesNamed.merge(name, 1, Integer::sum);
    return new SinkDraft(
        times == 1 ? name : name + "." + times, settings, from.text(), stream, sink, emitFrom);
  }

  /** Says why a kind of sink has no choice of delivery, which "unknown key" would not. */
  private void refuseDelivery(String kind, Settings settings) {
    String why =
        switch (kind) {
          case "jdbc" -> "a table already ends with each row once";
          case "http" -> "a receiver can drop repeats by result_id";
          case "stdout" -> "what was printed cannot be taken back";
          case "file" -> context.live() ? null : "a finite run's file already has each row once";
          default -> null;
        };
    if (why != null) {
      settings.refuse("delivery", "is only for kafka or a live file, and " + why + "; remove it");
    }
  }

  private StreamDraft streamNamedBy(Setting from) {
    if (from.isList()) {
      throw from.invalid(
          "of a sink names one stream; to write several as one, add a step with from: "
              + from
              + ", and name that");
    }
    StreamDraft stream = streams.get(from.text());
    if (stream != null) {
      return stream;
    }
    if (streams.keySet().stream().map(JobPlan::lateOf).anyMatch(from::is)) {
      throw from.invalid(
          "does not exist: only a step that keeps state finds events late; read that step's, or \"late\" for all");
    }
    throw from.invalid(
        "is not a source, step or stream; " + Spelling.suggest(from.text(), streams.keySet()));
  }
}
