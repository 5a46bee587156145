package dev.mullion.jobtest;

import dev.mullion.flow.MapBatches;
import dev.mullion.format.CaseTwins;
import dev.mullion.format.DeclaredFields;
import dev.mullion.format.LinePattern;
import dev.mullion.format.NullMarks;
import dev.mullion.format.RecordDecoder;
import dev.mullion.format.RecordDecoder.Accepted;
import dev.mullion.format.RecordParser;
import dev.mullion.format.UnreadableException;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Rejected;
import dev.mullion.row.Row;
import dev.mullion.row.RowCoder;
import dev.mullion.row.Values;
import dev.mullion.source.Demand;
import dev.mullion.source.PartOrigins;
import dev.mullion.source.Source;
import dev.mullion.source.SourceContext;
import dev.mullion.source.SourceSchema;
import dev.mullion.source.SourceTime;
import dev.mullion.source.generate.GenerateSource;
import dev.mullion.source.read.BatchOutputs;
import dev.mullion.source.read.RecordBatch;
import dev.mullion.time.BadTimeException;
import dev.mullion.time.Disorder;
import dev.mullion.time.TimeField;
import dev.mullion.time.TimeSetting;
import dev.mullion.time.Upcoming;
import dev.mullion.time.WatermarkTracker;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.event.Timing;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.values.TimestampedValue;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for one of a job's sources. It reads times and moves its watermark by the real source's
 * settings, so a test covers those too.
 */
final class ScriptedSource implements Source {
  private static final RecordBatch NOTHING = new RecordBatch(List.of(), List.of());

  private final SourceContext context;
  private Timing timing;
  private final boolean isReplay;
  private final TimeSetting time;
  private final DeclaredFields declared;
  private final @Nullable NullMarks nulls;
  private final @Nullable RecordParser lineParser;

  /** The first events, as they were written. */
  private final List<Row> first = new ArrayList<>();

  private final Timeline timeline;
  private final Timeline.Track<RecordBatch> track;

  /** Null in a batch and on the arrival clock. */
  private final @Nullable WatermarkTracker tracker;

  private long watermark = Event.MIN_TIME;
  private long sent;
  private Set<String> ownTwins = Set.of();

  ScriptedSource(Settings settings, SourceContext context, Timing timing, Timeline timeline) {
    this.context = context;
    this.timing = timing;
    this.isReplay = settings.isOn("replay");
    this.timeline = timeline;
    this.time =
        settings.has("time")
            ? SourceTime.read(settings, context.zone())
            : GenerateSource.readTime(settings, context);
    this.declared = DeclaredFields.read(settings, time.field(), time.zone());
    this.nulls = NullMarks.read(settings);
    LinePattern pattern = LinePattern.read(settings);
    this.lineParser = pattern == null ? null : pattern.parser(RecordParser.TEXT_LAYOUT.names());
    this.tracker =
        timing.kind() == Timing.Kind.BATCH || isOnArrivalClock()
            ? null
            : new WatermarkTracker(Disorder.read(settings));
    this.track =
        timeline.addTrack(RecordBatch.CODER, script -> script.addElements(stamped(NOTHING)));
  }

  /** Stops stamping a replay's events with the watermark that they saw. */
  void leaveJudgingToTheRunner() {
    if (timing.kind() == Timing.Kind.REPLAY) {
      timing = Timing.of(Timing.Kind.FINITE);
    }
  }

  /**
   * Sends a move's events, and lets the watermark follow each. They are all that can refute a jump
   * in time, as though the source then fell silent for long enough.
   */
  void send(List<Setting> events, WallClock clock) {
    List<RecordBatch> records = events.stream().map(event -> decode(event, clock)).toList();
    Upcoming next = new Upcoming();
    records.forEach(record -> record.events().forEach(event -> next.add(event.time())));
    for (RecordBatch record : records) {
      emit(
          record.events().isEmpty()
              ? record
              : new RecordBatch(List.of(observe(record.events().get(0), next, clock)), List.of()));
      if (tracker != null) {
        raiseWatermark(tracker.watermark());
      }
    }
  }

  /** One event, as a batch would give it, or its rejection. */
  private RecordBatch decode(Setting event, WallClock clock) {
    Row row =
        event.isMapping()
            ? Row.fromMap(YamlValues.fieldsOf(event))
            : Row.of(RecordParser.TEXT_LAYOUT, Values.composed(event.text()));
    Position position = Position.of(context.partition(0), ++sent);
    if (lineParser != null && !event.isMapping()) {
      try {
        row = lineParser.parse(Values.composed(event.text()));
      } catch (UnreadableException e) {
        return rejection(Rejected.Reason.UNREADABLE, e, event.text());
      }
    }
    if (first.size() < CaseTwins.FIRST_RECORDS) {
      first.add(row);
      ownTwins = twinsWith(List.of());
    }
    Row read = nulls == null ? row : nulls.apply(row);
    TimeField field = time.field();
    try {
      Accepted record = RecordDecoder.accept(marked(read, ownTwins), field, declared);
      long eventTime = field == null ? clock.now() : record.time();
      return new RecordBatch(
          List.of(Event.onTime(record.row(), eventTime, record.ordered(position))), List.of());
    } catch (BadTimeException e) {
      return rejection(Rejected.Reason.BAD_TIME, e, row.toString());
    } catch (BadValueException e) {
      return rejection(Rejected.Reason.BAD_VALUE, e, row.toString());
    }
  }

  private RecordBatch rejection(Rejected.Reason reason, Exception cause, String raw) {
    String origin = origins().describe(0, sent);
    return new RecordBatch(
        List.of(), List.of(new Rejected(reason, String.valueOf(cause.getMessage()), origin, raw)));
  }

  private static Row marked(Row row, Set<String> twins) {
    return row.withLayout(row.layout().withTwins(twins));
  }

  /** The twins among the fields that the source itself names, and {@code more}. */
  private Set<String> twinsWith(List<String> more) {
    List<String> named = new ArrayList<>(more);
    named.addAll(declared.names());
    if (time.field() != null) {
      named.add(time.field().field().name());
    }
    CaseTwins twins = new CaseTwins(named);
    first.forEach(twins::observe);
    return twins.found();
  }

  /** Moves the watermark to the time that {@code to} gives, as later events would. */
  void moveWatermark(Setting to) {
    if (tracker == null) {
      throw to.error(
          isOnArrivalClock()
              ? "the watermark of "
                  + context.name()
                  + " is the wall clock; move it with wait or clock"
              : context.name()
                  + " is a batch, which has no watermark; its results come at end: true");
    }
    long target = to.instant(context.zone()).toEpochMilli();
    if (target < watermark) {
      throw to.invalid("would move it back from " + java.time.Instant.ofEpochMilli(watermark));
    }
    raiseWatermark(target);
  }

  void clockMoved(WallClock clock) {
    if (isOnArrivalClock()) {
      raiseWatermark(clock.now());
    } else if (tracker != null) {
      raiseWatermark(Event.OPEN_WATERMARK);
    }
  }

  @Override
  public Timing timing() {
    return timing;
  }

  @Override
  public SourceSchema schema() {
    return new SourceSchema(time.field(), declared.types());
  }

  @Override
  public String describe() {
    return "the events of a test";
  }

  @Override
  public Output read(Pipeline pipeline, String name, Demand demand) {
    Output output =
        BatchOutputs.of(pipeline.apply(name + "/Script", track.finish()), name + "/Emit", timing);
    // Only now is it known which fields the steps name.
    Set<String> twins = twinsWith(demand.fields());
    if (twins.isEmpty()) {
      return output;
    }
    MapBatches<Row, Row> mark =
        MapBatches.eachInto(RowCoder.of(), event -> event.withValue(marked(event.value(), twins)));
    return new Output(output.events().apply(name + "/Twins", mark), output.rejected());
  }

  /** An event's origin is its number among those sent to the source. */
  @Override
  public PartOrigins origins() {
    String name = context.name();
    return (part, number) -> name + ":" + number;
  }

  @Override
  public void scan(Demand demand, Visitor visitor) {
    throw new UnsupportedOperationException("a test's events exist only in its pipeline");
  }

  /** Stamps the event whose time is the first of {@code next}. */
  private Event<Row> observe(Event<Row> event, Upcoming next, WallClock clock) {
    long eventTime = next.take();
    if (timing.kind() == Timing.Kind.BATCH) {
      return event;
    }
    if (tracker != null) {
      long now = clock.isSet() ? clock.now() : Event.MAX_TIME;
      raiseWatermark(
          isReplay ? tracker.observe(eventTime, next) : tracker.observeLive(eventTime, now, next));
    }
    return timing.kind() == Timing.Kind.REPLAY
        ? new Event<>(event.value(), eventTime, event.position(), watermark)
        : Event.live(event.value(), eventTime, event.position());
  }

  private void emit(RecordBatch batch) {
    timeline.tick(track, script -> script.addElements(stamped(batch)));
  }

  private TimestampedValue<RecordBatch> stamped(RecordBatch batch) {
    return TimestampedValue.of(batch, Instant.ofEpochMilli(watermark));
  }

  private void raiseWatermark(long to) {
    if (to > watermark) {
      watermark = to;
      timeline.tick(track, script -> script.advanceWatermarkTo(Instant.ofEpochMilli(to)));
    }
  }

  private boolean isOnArrivalClock() {
    return time.clock() == TimeSetting.Clock.ARRIVAL;
  }
}
