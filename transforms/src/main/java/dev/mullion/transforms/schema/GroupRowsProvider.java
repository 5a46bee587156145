package dev.mullion.transforms.schema;

import static java.util.Objects.requireNonNull;

import dev.mullion.transforms.Aggregate;
import dev.mullion.transforms.PlainResults;
import dev.mullion.transforms.Running;
import dev.mullion.transforms.Stateful;
import dev.mullion.transforms.Trailing;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.transforms.SchemaTransform;
import org.apache.beam.sdk.schemas.transforms.SchemaTransformProvider;
import org.apache.beam.sdk.values.PCollectionRowTuple;
import org.apache.beam.sdk.values.Row;
import org.joda.time.Duration;

/**
 * {@link GroupRows} as a SchemaTransform, which is how Beam YAML and Python reach it. It reads the
 * collection {@code input}, and gives {@code output} and {@code late}.
 */
public final class GroupRowsProvider implements SchemaTransformProvider {
  public static final String IDENTIFIER = "beam:schematransform:dev.mullion:group_rows:v1";

  private static final String WINDOW_TYPES = "fixed, sliding, cumulating, session, count or global";
  private static final String FUNCTIONS =
      "count, count_distinct, approx_count_distinct, sum, mean, stddev, median, percentile, percentile_cont, approx_percentile, min, max, first, last, collect, min_by or max_by";

  private static final Schema AGGREGATE =
      Schema.of(
          required("name", FieldType.STRING, "The name of the result's field."),
          required("fn", FieldType.STRING, "One of " + FUNCTIONS + "."),
          optional("field", FieldType.STRING, "The field to aggregate; count needs none."),
          optional("by", FieldType.STRING, "The field that min_by and max_by compare."),
          optional("fraction", FieldType.DOUBLE, "A percentile's fraction, from 0 to 1."),
          optional("decimal", FieldType.BOOLEAN, "Gives a computed number as an exact decimal."));

  private static final Schema WINDOW =
      Schema.of(
          required("type", FieldType.STRING, "One of " + WINDOW_TYPES + "."),
          optional("size", FieldType.STRING, "A duration such as 1h, or months such as 1mo."),
          optional("every", FieldType.STRING, "The step of sliding and cumulating windows."),
          optional("offset", FieldType.STRING, "Shifts every edge."),
          optional("zone", FieldType.STRING, "The time zone of the edges; UTC by default."),
          optional("fill", FieldType.STRING, "How long to go on emitting a key's empty windows."),
          optional("gap", FieldType.STRING, "The silence that ends a session."),
          optional(
              "gap_field", FieldType.STRING, "The field with each event's gap, in milliseconds."),
          optional("max", FieldType.STRING, "The longest that a session may last."),
          optional("events", FieldType.INT64, "The size of a count window."),
          optional("every_events", FieldType.INT64, "The step of count windows."),
          optional("timeout", FieldType.STRING, "How long a count window waits to fill."),
          optional("early", FieldType.STRING, "Emits open windows this long after a change."),
          optional("early_events", FieldType.INT64, "Emits open windows after this many events."),
          optional("discarding", FieldType.BOOLEAN, "Puts in each pane only what is new."));

  private static final Schema CONFIGURATION =
      Schema.of(
          required("aggregates", FieldType.array(FieldType.row(AGGREGATE)), "What to compute."),
          optional("group_by", FieldType.array(FieldType.STRING), "The key's fields."),
          optional("window", FieldType.row(WINDOW), "Gives a row for each key and window."),
          optional(
              "trailing",
              FieldType.array(FieldType.STRING),
              "Answers each event over these ranges."),
          optional(
              "running",
              FieldType.STRING,
              "Answers each event so far: a key's time to live, or never."),
          optional("exclude_current", FieldType.BOOLEAN, "Ends trailing ranges before the event."),
          optional(
              "immediate",
              FieldType.BOOLEAN,
              "Answers each event without waiting for the watermark."),
          optional(
              "allowed_lateness",
              FieldType.STRING,
              "How far behind the watermark events are taken."),
          optional(
              "finals_only",
              FieldType.BOOLEAN,
              "Leaves early panes and corrections out of the output."),
          optional(
              "shards", FieldType.INT64, "The groups that keys are hashed into; 64 by default."));

  private static Schema.Field required(String name, FieldType type, String description) {
    return Schema.Field.of(name, type).withDescription(description);
  }

  private static Schema.Field optional(String name, FieldType type, String description) {
    return required(name, type.withNullable(true), description);
  }

  @Override
  public String identifier() {
    return IDENTIFIER;
  }

  @Override
  public String description() {
    return "Aggregates rows by key, in windows, over trailing ranges or so far, and reports every late event.";
  }

  @Override
  public Schema configurationSchema() {
    return CONFIGURATION;
  }

  @Override
  public List<String> inputCollectionNames() {
    return List.of("input");
  }

  @Override
  public List<String> outputCollectionNames() {
    return List.of("output", "late");
  }

  @Override
  public SchemaTransform from(Row configuration) {
    ConfigRow config = new ConfigRow(configuration, "the transform");
    GroupRows group = scopeOf(config).byFieldNames(config.list("group_by", String.class));
    for (Row aggregate : config.list("aggregates", Row.class)) {
      String name = requireNonNull(aggregate.getString("name"));
      group = group.aggregate(aggregateOf(new ConfigRow(aggregate, "the aggregate " + name)), name);
    }
    SchemaTransform transform = new GroupRowsTransform(group, config.isOn("finals_only"));
    config.refuseUnread();
    return transform;
  }

  private static GroupRows scopeOf(ConfigRow config) {
    Optional<Row> window = config.find("window", Row.class);
    List<String> ranges = config.list("trailing", String.class);
    Optional<String> ttl = config.find("running", String.class);
    if (Stream.of(window.isPresent(), !ranges.isEmpty(), ttl.isPresent()).filter(it -> it).count()
        != 1) {
      throw new IllegalArgumentException(
          "the transform needs exactly one of window, trailing and running");
    }
    Optional<Duration> lateness = config.findDuration("allowed_lateness");
    if (window.isPresent()) {
      ConfigRow settings = new ConfigRow(window.get(), "the window");
      Aggregate windows = with(windowsOf(settings), lateness, Aggregate::withAllowedLateness);
      GroupRows group =
          with(
              GroupRows.over(sharded(windows, config)),
              settings.find("gap_field", String.class),
              GroupRows::withGapField);
      settings.refuseUnread();
      return group;
    }
    boolean immediate = config.isOn("immediate");
    if (ttl.isPresent()) {
      Running running =
          ttl.get().equals("never")
              ? Running.withoutTtl()
              : Running.withTtl(config.requireDuration("running"));
      running =
          with(immediate ? running.immediately() : running, lateness, Running::withAllowedLateness);
      return GroupRows.over(sharded(running, config));
    }
    Trailing trailing =
        Trailing.over(ranges.stream().map(range -> ConfigRow.duration("trailing", range)).toList());
    trailing = config.isOn("exclude_current") ? trailing.excludingCurrent() : trailing;
    trailing =
        with(
            immediate ? trailing.immediately() : trailing, lateness, Trailing::withAllowedLateness);
    return GroupRows.over(sharded(trailing, config));
  }

  private static <T extends Stateful<T>> T sharded(T operation, ConfigRow config) {
    return with(
        operation, config.find("shards", Long.class).map(Math::toIntExact), Stateful::withShards);
  }

  private static Aggregate windowsOf(ConfigRow window) {
    String type = window.require("type", String.class);
    Aggregate windows =
        switch (type) {
          case "fixed" -> window.length("size", Aggregate::fixed, Aggregate::fixed);
          case "sliding" ->
              stepped(window.length("size", Aggregate::sliding, Aggregate::sliding), window);
          case "cumulating" ->
              stepped(window.length("size", Aggregate::cumulating, Aggregate::cumulating), window);
          case "session" ->
              window.find("gap_field", String.class).isPresent()
                  ? Aggregate.sessions()
                  : Aggregate.sessions(window.requireDuration("gap"));
          case "count" ->
              with(
                  Aggregate.count(window.require("events", Long.class)),
                  window.find("every_events", Long.class),
                  Aggregate::every);
          case "global" -> Aggregate.global();
          default ->
              throw new IllegalArgumentException(
                  "there is no window of type \"%s\"; use %s".formatted(type, WINDOW_TYPES));
        };
    windows = with(windows, window.findDuration("offset"), Aggregate::withOffset);
    windows =
        with(
            windows,
            window.find("zone", String.class).map(GroupRowsProvider::zone),
            Aggregate::inZone);
    windows = with(windows, window.findDuration("fill"), Aggregate::withFill);
    windows = with(windows, window.findDuration("max"), Aggregate::withMaxLength);
    windows = with(windows, window.findDuration("timeout"), Aggregate::withTimeout);
    windows = with(windows, window.findDuration("early"), Aggregate::withEarlyPanesEvery);
    windows =
        with(windows, window.find("early_events", Long.class), Aggregate::withEarlyPanesEvery);
    return window.isOn("discarding") ? windows.discardingPanes() : windows;
  }

  private static Aggregate stepped(Aggregate windows, ConfigRow window) {
    return window.length("every", windows::every, windows::every);
  }

  private static ZoneId zone(String name) {
    try {
      return ZoneId.of(name);
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "there is no zone \"%s\"; use a name such as Europe/London".formatted(name), e);
    }
  }

  private static <T, V> T with(T builder, Optional<V> setting, BiFunction<T, V, T> setter) {
    return setting.map(value -> setter.apply(builder, value)).orElse(builder);
  }

  private static FieldAggregate aggregateOf(ConfigRow config) {
    config.require("name", String.class);
    String fn = config.require("fn", String.class);
    Supplier<String> field = () -> config.require("field", String.class);
    Supplier<Double> fraction = () -> config.require("fraction", Double.class);
    FieldAggregate aggregate =
        switch (fn) {
          case "count" ->
              config
                  .find("field", String.class)
                  .map(FieldAggregate::count)
                  .orElseGet(FieldAggregate::count);
          case "count_distinct" -> FieldAggregate.countDistinct(field.get());
          case "approx_count_distinct" -> FieldAggregate.approxCountDistinct(field.get());
          case "sum" -> FieldAggregate.sum(field.get());
          case "mean" -> FieldAggregate.mean(field.get());
          case "stddev" -> FieldAggregate.stddev(field.get());
          case "median" -> FieldAggregate.median(field.get());
          case "percentile" -> FieldAggregate.percentile(field.get(), fraction.get());
          case "percentile_cont" -> FieldAggregate.percentileCont(field.get(), fraction.get());
          case "approx_percentile" -> FieldAggregate.approxPercentile(field.get(), fraction.get());
          case "min" -> FieldAggregate.min(field.get());
          case "max" -> FieldAggregate.max(field.get());
          case "first" -> FieldAggregate.first(field.get());
          case "last" -> FieldAggregate.last(field.get());
          case "collect" -> FieldAggregate.collect(field.get());
          case "min_by" -> FieldAggregate.minBy(field.get(), config.require("by", String.class));
          case "max_by" -> FieldAggregate.maxBy(field.get(), config.require("by", String.class));
          default ->
              throw new IllegalArgumentException(
                  "there is no aggregate \"%s\"; use %s".formatted(fn, FUNCTIONS));
        };
    boolean decimal = config.isOn("decimal");
    config.refuseUnread();
    return decimal ? aggregate.asDecimal() : aggregate;
  }

  private static final class GroupRowsTransform extends SchemaTransform {
    private final transient GroupRows group;
    private final boolean finalsOnly;

    GroupRowsTransform(GroupRows group, boolean finalsOnly) {
      this.group = group;
      this.finalsOnly = finalsOnly;
    }

    @Override
    public PCollectionRowTuple expand(PCollectionRowTuple input) {
      PlainResults<Row, Row> results = input.getSinglePCollection().apply(group);
      return PCollectionRowTuple.of(
          "output", finalsOnly ? results.finals() : results.output(), "late", results.late());
    }
  }
}
