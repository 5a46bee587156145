package dev.mullion.planner;

import dev.mullion.flow.Count;
import dev.mullion.flow.MapBatches;
import dev.mullion.flow.Origins;
import dev.mullion.job.RunException;
import dev.mullion.plan.JobPlan;
import dev.mullion.plan.PlannedSink;
import dev.mullion.row.Json;
import dev.mullion.row.Rejected;
import dev.mullion.row.Row;
import dev.mullion.row.RowCoder;
import dev.mullion.row.Values;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventCoder;
import dev.mullion.transforms.event.EventStream;
import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.event.Timing;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the late and rejected rows. If no sink reads them they are printed, except that a
 * rejected row fails a run that will end.
 */
final class SideStreams {
  private final JobPlan plan;
  private final Pipeline pipeline;
  private final Timing timing;
  private final List<EventStream<Row>> rejected = new ArrayList<>();
  private final Map<String, EventStream<Row>> late = new LinkedHashMap<>();

  SideStreams(JobPlan plan, Pipeline pipeline) {
    this.plan = plan;
    this.pipeline = pipeline;
    this.timing = Timing.of(plan.kind());
  }

  void addRejectedBySource(String source, PCollection<Rejected> records) {
    rejected.add(rowsOf(source + ".read", records, source, plan.isRead(JobPlan.REJECTED)));
  }

  /** Takes the rejections of a step's {@code stage}, which has counted them. */
  void addRejected(String stage, PCollection<Rejected> rows) {
    rejected.add(rowsOf(stage, rows, null, plan.isRead(JobPlan.REJECTED)));
  }

  /** What a sink for {@code rejected} cannot take has nowhere to go, as if there were no sink. */
  void addRejectedBySink(PlannedSink sink, PCollection<Rejected> rows) {
    if (sink.readsRejected()) {
      rowsOf(sink.name(), rows, sink.name(), false);
    } else {
      rejected.add(rowsOf(sink.name(), rows, sink.name(), plan.isRead(JobPlan.REJECTED)));
    }
  }

  private EventStream<Row> rowsOf(
      String stage, PCollection<Rejected> records, @Nullable String counter, boolean read) {
    boolean live = timing.kind() == Timing.Kind.LIVE;
    String advice =
        plan.isRead(JobPlan.REJECTED)
            ? "The sink for rejected rows must be able to take them."
            : "To set such rows aside and go on, add the sink {from: rejected, file: rejected.jsonl}.";
    RejectedFn toRows = new RejectedFn(counter, live, read || live ? null : advice);
    EventStream<Row> rows =
        EventStream.of(records.apply(stage + ".rejected", ParDo.of(toRows)), RowCoder.of(), timing);
    if (!read && live) {
      print(stage + ".rejected", JobPlan.REJECTED, rows);
    }
    return rows;
  }

  void addLate(String step, EventStream<Row> rows) {
    late.put(JobPlan.lateOf(step), rows);
    if (!plan.readsLateOf(step) && rows.timing().kind() != Timing.Kind.BATCH) {
      print(JobPlan.lateOf(step), JobPlan.LATE, rows);
    }
  }

  /** The stream {@code rejected}, {@code late} or {@code STEP.late}. Ask once for each. */
  EventStream<Row> stream(String name) {
    EventStream<Row> own = late.get(name);
    if (own != null) {
      return own;
    }
    return union(name, name.equals(JobPlan.REJECTED) ? rejected : late.values());
  }

  private EventStream<Row> union(String name, Collection<EventStream<Row>> parts) {
    PCollection<List<Event<Row>>> all =
        parts.isEmpty()
            ? pipeline.apply(name, Create.empty(EventCoder.batchesOf(RowCoder.of())))
            : PCollectionList.of(parts.stream().map(EventStream::batches).toList())
                .apply(name, Flatten.pCollections());
    return EventStream.of(all, RowCoder.of(), timing);
  }

  private void print(String stage, String label, EventStream<Row> rows) {
    ZoneId zone = plan.zone();
    rows.apply(
        stage + ".print",
        MapBatches.<Row, Row>into(
            RowCoder.of(),
            batch -> {
              batch.forEach(
                  event -> System.err.println(label + ": " + Json.text(event.value(), zone)));
              return List.of();
            }));
  }

  private static final class RejectedFn extends DoFn<Rejected, List<Event<Row>>> {
    private static final Pattern LINE_OR_OFFSET = Pattern.compile("[:@](\\d{1,18})$");

    /** A window's origin holds its key, which may be what was too long. */
    private static final int LONGEST_SHOWN_ORIGIN = 1_000;

    private final @Nullable String counter;
    private final boolean live;

    /** If a rejected row fails the run: what the user can do about that. */
    private final @Nullable String advice;

    RejectedFn(@Nullable String counter, boolean live, @Nullable String advice) {
      this.counter = counter;
      this.live = live;
      this.advice = advice;
    }

    @ProcessElement
    public void process(@Element Rejected record, OutputReceiver<List<Event<Row>>> out) {
      if (counter != null) {
        Count.REJECTED.add(counter, 1);
      }
      if (advice != null) {
        throw new RunException(
            "%s: %s\n%s"
                .formatted(
                    Values.shorten(record.origin(), LONGEST_SHOWN_ORIGIN),
                    record.message(),
                    advice));
      }
      // A rejected row may have no time. In a finite run all get the same, and so sort by line.
      Matcher number = LINE_OR_OFFSET.matcher(record.origin());
      Position position =
          Origins.labelled(
              number.find() ? Long.parseLong(number.group(1)) : 0,
              record.id() + "|" + Integer.toHexString(record.message().hashCode()));
      out.output(
          List.of(Event.live(record.toRow(), live ? System.currentTimeMillis() : 0, position)));
    }
  }
}
