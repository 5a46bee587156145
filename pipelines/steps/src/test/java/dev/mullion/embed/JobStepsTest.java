package dev.mullion.embed;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.joda.time.Duration.millis;
import static org.junit.Assert.assertThrows;

import dev.mullion.transforms.schema.RecordSchema;
import java.io.IOException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.RowCoder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.Combine;
import org.apache.beam.sdk.transforms.Count;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.windowing.AfterProcessingTime;
import org.apache.beam.sdk.transforms.windowing.AfterWatermark;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.FixedWindows;
import org.apache.beam.sdk.transforms.windowing.IntervalWindow;
import org.apache.beam.sdk.transforms.windowing.SlidingWindows;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionRowTuple;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.PInput;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TimestampedValue;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class JobStepsTest {
  private static final Schema SHOP =
      Schema.builder().addStringField("country").addInt32Field("floor").build();
  private static final Schema ORDER =
      Schema.builder()
          .addInt32Field("id")
          .addStringField("user")
          .addInt64Field("cents")
          .addRowField("shop", SHOP)
          .addArrayField("sizes", FieldType.INT32)
          .build();

  private static final String TOTALS =
      """
      steps:
        totals:
          from: orders
          key: user
          window: {type: fixed, size: 10ms}
          compute: {n: count(*), spend: sum(cents)}
          allowed_lateness: 5ms
      """;

  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  private final Pipeline pipeline = Pipeline.create();

  record Shipment(int id, String at, String boxes) implements Serializable {}

  enum Tier {
    GOLD
  }

  @SuppressWarnings("ArrayRecordComponent") // Only its Rows are compared.
  record Wide(
      byte tiny,
      float share,
      BigDecimal price,
      boolean paid,
      byte[] token,
      Instant seen,
      java.time.Instant exact,
      LocalDate day,
      LocalTime clock,
      LocalDateTime local,
      UUID id,
      Tier tier,
      Map<Long, List<String>> notes)
      implements Serializable {}

  private static TimestampedValue<Row> order(int time, String user, long cents) {
    Row shop = Row.withSchema(SHOP).addValues("NZ", 2).build();
    return TimestampedValue.of(
        Row.withSchema(ORDER).addValues(time, user, cents, shop, List.of(7, 8)).build(),
        Instant.ofEpochMilli(time));
  }

  private PCollectionTuple orders(List<TimestampedValue<Row>> orders) {
    return PCollectionTuple.of(
        "orders", pipeline.apply(Create.timestamped(orders).withCoder(RowCoder.of(ORDER))));
  }

  private static JobSteps steps(String yaml) {
    return JobSteps.fromYaml("job.yaml", yaml).withShards(1);
  }

  private static void expect(String name, PCollection<Row> rows, String... expected) {
    PAssert.that(
            name,
            rows.apply(name, MapElements.into(TypeDescriptors.strings()).via(JobStepsTest::text)))
        .containsInAnyOrder(expected);
  }

  private static String text(@Nullable Object value) {
    if (value instanceof Row row) {
      return row.getValues().stream().map(JobStepsTest::text).collect(joining(" "));
    }
    return value instanceof Instant time ? "@" + time.getMillis() : String.valueOf(value);
  }

  private static String typesOf(PCollection<Row> rows) {
    return rows.getSchema().getFields().stream()
        .map(field -> field.getName() + " " + field.getType().getTypeName())
        .collect(joining(", "));
  }

  @Test
  public void aStreamGivesPanesFinalsAndLateRows() {
    PCollection<Row> orders =
        pipeline.apply(
            TestStream.create(ORDER)
                .addElements(order(1, "ann", 2))
                .advanceWatermarkTo(Instant.ofEpochMilli(12))
                .addElements(order(2, "ann", 3))
                .advanceWatermarkTo(Instant.ofEpochMilli(30))
                .addElements(order(3, "ann", 4))
                .advanceWatermarkToInfinity());
    JobResults job =
        PCollectionRowTuple.of("orders", orders)
            .apply(
                steps(
                    TOTALS
                        + """
                          all: {from: totals, window: {type: fixed, size: 20ms}, compute: {spend: sum(spend)}}
                        """));

    assertThat(
        typesOf(job.output("totals")),
        is(
            "user STRING, window_start DATETIME, window_end DATETIME, n INT64, spend INT64, pane STRING, revision INT64"));
    expect("panes", job.output("totals"), "ann @0 @10 1 2 on_time 5", "ann @0 @10 2 5 late 10");
    expect("finals", job.finals("totals"), "ann @0 @10 2 5 late 10");
    expect("second", job.finals("all"), "@0 @20 5");
    expect(
        "late",
        job.late(),
        "totals late @3 @30 orders {\"id\":3,\"user\":\"ann\",\"cents\":4,\"shop\":{\"country\":\"NZ\",\"floor\":2},\"sizes\":[7,8]}");
    expect("rejected", job.rejected());
    // Beam's own windows drop none of the results.
    PAssert.that(
            job.output("totals")
                .apply(Window.into(FixedWindows.of(millis(1_000))))
                .apply(Combine.globally(Count.<Row>combineFn()).withoutDefaults()))
        .containsInAnyOrder(2L);
    pipeline.run().waitUntilFinish();
  }

  @Test
  public void aResultThatWaitedForLatenessKeepsItsTime() {
    PCollection<Row> orders =
        pipeline.apply(
            TestStream.create(ORDER)
                .addElements(order(1, "ann", 2))
                .advanceWatermarkTo(Instant.ofEpochMilli(12))
                .addElements(order(2, "ann", 3))
                .advanceWatermarkTo(Instant.ofEpochMilli(30))
                .advanceWatermarkToInfinity());
    JobResults job =
        PCollectionTuple.of("orders", orders)
            .apply(steps(TOTALS + "  spent: {from: totals, select: [spend]}\n"));

    PAssert.that(
            job.finals("spent")
                .apply(Window.into(FixedWindows.of(millis(10))))
                .apply(Combine.globally(Count.<Row>combineFn()).withoutDefaults()))
        .inWindow(new IntervalWindow(Instant.EPOCH, millis(10)))
        .containsInAnyOrder(1L);
    pipeline.run().waitUntilFinish();
  }

  @Test
  public void beamsWindowsFireAfterAStepOnTheWallClock() {
    PCollection<Row> orders =
        pipeline.apply(
            TestStream.create(ORDER)
                .advanceProcessingTime(millis(-BoundedWindow.TIMESTAMP_MIN_VALUE.getMillis()))
                .addElements(order(1, "ann", 2))
                .advanceWatermarkTo(Instant.ofEpochMilli(1_000_000))
                .advanceProcessingTime(millis(5_000))
                .advanceProcessingTime(millis(5_000))
                .advanceProcessingTime(millis(100_000))
                .advanceWatermarkToInfinity());
    JobResults job =
        PCollectionTuple.of("orders", orders)
            .apply(
                steps(
                    """
                    steps:
                      seen: {from: orders, clock: processing, window: {type: fixed, size: 1s}, compute: {n: count(*)}}
                    """));

    // A window that the watermark left open would give its count in an early pane.
    PAssert.that(
            job.finals("seen")
                .apply(
                    Window.<Row>into(FixedWindows.of(millis(1_000)))
                        .triggering(
                            AfterWatermark.pastEndOfWindow()
                                .withEarlyFirings(
                                    AfterProcessingTime.pastFirstElementInPane()
                                        .plusDelayOf(millis(60_000))))
                        .withAllowedLateness(millis(0))
                        .discardingFiredPanes())
                .apply(Combine.globally(Count.<Row>combineFn()).withoutDefaults()))
        .inOnTimePane(new IntervalWindow(Instant.EPOCH, millis(1_000)))
        .containsInAnyOrder(1L);
    pipeline.run().waitUntilFinish();
  }

  @Test
  public void aWholeJobFileRunsOnTwoInputsAndATable() throws IOException {
    Files.writeString(folder.getRoot().toPath().resolve("users.csv"), "name,town\nann,Oslo\n");
    Path file =
        Files.writeString(
            folder.getRoot().toPath().resolve("job.yaml"),
            """
            params: {least: 0}
            sources:
              orders: {kafka: {brokers: unused, topic: orders}, time: {clock: kafka}}
              shipments:
                file: unused.csv
                time: {field: at, format: epoch_ms}
                fields: {boxes: integer}
            tables:
              users: {file: users.csv}
            steps:
              placed: {from: orders, where: "cents >= ${least}", key: user, lookup: {table: users, key: name}}
              shipped: {from: placed, key: id, join: {with: shipments, between: [0s, 1s]}}
              short: {from: shipped, select: [id, users_town, shop.floor AS floor, shipments_id, shipments_boxes]}
              sized: {from: orders, where: id = 1, explode: {size: sizes}}
              floors: {from: orders, key: shop.floor, window: {type: global}, compute: {id: sum(shop.floor)}}
            sinks:
              - {from: short, jdbc: {url: unused}}
            """);
    JobResults job =
        orders(List.of(order(1, "ann", 5), order(2, "ann", 1)))
            .and(
                "shipments",
                pipeline.apply(
                    "Shipments",
                    Create.of(
                        new Shipment(1, "900", "3"),
                        new Shipment(2, "900", "4"),
                        new Shipment(1, "soon", "5"))))
            .apply(
                JobSteps.fromFile(file)
                    .withParameter("least", "2")
                    .withShards(1)
                    .withOutputs("short", "sized", "floors"));

    assertThat(
        typesOf(job.finals("short")),
        is("id INT32, users_town STRING, floor INT32, shipments_id INT32, shipments_boxes INT64"));
    expect("short", job.finals("short"), "1 Oslo 2 1 3");
    assertThat(
        typesOf(job.finals("sized")),
        is("id INT32, user STRING, cents INT64, shop ROW, sizes ARRAY, size INT32"));
    expect("sized", job.finals("sized"), "1 ann 5 NZ 2 [7, 8] 7", "1 ann 5 NZ 2 [7, 8] 8");
    assertThat(
        typesOf(job.finals("floors")),
        is("shop.floor INT32, window_start DATETIME, window_end DATETIME, id INT64"));
    expect("floors", job.finals("floors"), "2 null null 4");
    PAssert.that(
            job.rejected()
                .apply(
                    MapElements.into(TypeDescriptors.strings())
                        .via(row -> row.getString("reason") + " " + row.getString("raw"))))
        .containsInAnyOrder("bad_time {\"id\":1,\"at\":\"soon\",\"boxes\":\"5\"}");
    pipeline.run().waitUntilFinish();
  }

  @Test
  public void everyTypeComesThroughAStepUnchanged() {
    var wide =
        new Wide(
            (byte) -1,
            1.1f,
            new BigDecimal("1.50"),
            true,
            new byte[] {0, -1},
            Instant.ofEpochMilli(5),
            java.time.Instant.ofEpochSecond(1, 2),
            LocalDate.of(2024, 2, 29),
            LocalTime.of(9, 0),
            LocalDateTime.of(2024, 3, 31, 1, 30),
            new UUID(1, 2),
            Tier.GOLD,
            Map.of(4L, List.of("a")));
    JobResults job =
        PCollectionTuple.of(
                "wide",
                pipeline.apply(Create.timestamped(TimestampedValue.of(wide, Instant.EPOCH))))
            .apply(
                steps(
                    """
                    steps:
                      once: {from: wide, key: id, dedupe: {within: 1h}}
                      keys: {from: wide, key: [seen, exact, paid, tier, day, share], window: {type: global}, compute: {n: count(*)}}
                    """));

    Row expected =
        requireNonNull(new RecordSchema().toRowFunction(TypeDescriptor.of(Wide.class))).apply(wide);
    PCollection<Row> once = job.finals("once");
    assertThat(once.getSchema().assignableToIgnoreNullable(expected.getSchema()), is(true));
    PAssert.that(once)
        .containsInAnyOrder(Row.withSchema(once.getSchema()).attachValues(expected.getValues()));
    expect(
        "keys",
        job.finals("keys"),
        "@5 1970-01-01T00:00:01.000000002Z true enum value: 0 2024-02-29 1.1 null null 1");
    expect("rejected", job.rejected());
    pipeline.run().waitUntilFinish();
  }

  @Test
  public void aValueThatItsTypeCannotHoldIsRejectedUntilTheTypeIsStated() {
    PCollectionTuple orders = orders(List.of(order(1, "ann", Long.MAX_VALUE), order(2, "ann", 1)));
    JobSteps sum =
        steps("steps: {all: {from: orders, window: {type: global}, compute: {spend: sum(cents)}}}");
    JobResults narrow = orders.apply("Narrow", sum);
    JobResults wide = orders.apply("Wide", sum.withFieldType("all", "spend", FieldType.DECIMAL));

    expect("none", narrow.finals("all"));
    PAssert.that(
            narrow
                .rejected()
                .apply(
                    MapElements.into(TypeDescriptors.strings())
                        .via(row -> row.getString("message"))))
        .containsInAnyOrder(
            "spend is 9223372036854775808, which does not fit the type INT64; give the field another with withFieldType");
    expect("exact", wide.finals("all"), "null null 9223372036854775808");
    pipeline.run().waitUntilFinish();
  }

  @Test
  public void everyKindOfStepHasAnOutput() {
    PCollection<Row> orders =
        pipeline.apply(
            TestStream.create(ORDER)
                .addElements(order(1, "ann", 2), order(2, "ann", 9))
                .advanceWatermarkToInfinity());
    JobResults job =
        PCollectionTuple.of("orders", orders)
            .apply(
                steps(
                    """
                    steps:
                      slim: {from: orders, select: [user, cents]}
                      recent: {from: slim, key: user, trailing: [1h], compute: {spend: sum(cents)}}
                      quiet: {from: slim, key: user, timeout: {after: 1s}}
                      early: {from: slim, key: user, window: {type: fixed, size: 1s}, early: {events: 9}, compute: {n: count(*)}}
                      best: {from: early, top: {n: 1, by: n}}
                      both: {from: [slim, orders], where: cents > 5, select: [cents, id]}
                    """));

    expect("recent", job.finals("recent"), "ann 2 2", "ann 9 11");
    expect("quiet", job.finals("quiet"), "ann @1 @2 @1002");
    PAssert.that(
            job.finals("best")
                .apply(MapElements.into(TypeDescriptors.longs()).via(row -> row.getInt64("rank"))))
        .containsInAnyOrder(1L);
    expect("both", job.finals("both"), "9 null", "9 2");
    expect("rejected", job.rejected());
    pipeline.run().waitUntilFinish();
  }

  @Test
  public void mistakesAreRefusedWithTheirLines() {
    assertRefused(
        steps(TOTALS.replace("key: user", "key: usr")),
        "no field \"usr\", which job.yaml:4 names; did you mean \"user\"?");
    assertRefused(
        steps(TOTALS.replace("key: user", "key: shop.town")),
        "no field \"shop.town\", which job.yaml:4 names");
    assertRefused(steps(TOTALS.replace("sum(cents)", "sum(user)")), "job.yaml:6: ");
    assertRefused(steps(TOTALS.replace("from: orders", "from: ordrs")), "job.yaml:3: ");
    assertRefused(
        steps(TOTALS + "sources: {orders: {time: ts}}"), "no field \"ts\", which job.yaml:8 names");
    assertRefused(
        steps(TOTALS + "sources: {refunds: {}}"), "job.yaml:8: no input is named \"refunds\"");
    assertRefused(steps(TOTALS).withParameter("lest", "1"), "lest");
    assertRefused(
        steps(TOTALS).withOutputs("total"),
        "\"total\" is not one of the steps of job.yaml, which are totals");
    assertRefused(
        steps(TOTALS).withFieldType("totals", "m", FieldType.INT32), "totals has no field \"m\"");
  }

  @Test
  public void inputsThatCannotBeReadAreRefused() {
    PCollection<Row> orders = pipeline.apply(Create.empty(ORDER));
    assertRefused(orders, steps(TOTALS), "apply them to PCollectionTuple.of");
    assertRefused(
        PCollectionTuple.of("orders", orders, "spare", orders),
        steps(TOTALS),
        "reads the input \"spare\"");
    assertRefused(
        PCollectionTuple.of("orders", orders, "late", orders),
        steps(TOTALS),
        "\"late\" cannot name an input");
    assertRefused(
        PCollectionTuple.of("orders", pipeline.apply("Text", Create.of("a"))),
        steps(TOTALS),
        "the input orders has no schema");
    assertRefused(
        PCollectionTuple.of(
            "orders", orders.apply(Window.into(SlidingWindows.of(millis(9)).every(millis(3))))),
        steps(TOTALS),
        "overlapping windows");
  }

  private static void assertRefused(JobSteps steps, String message) {
    assertRefused(
        PCollectionTuple.of("orders", Pipeline.create().apply(Create.empty(ORDER))),
        steps,
        message);
  }

  private static void assertRefused(PInput input, JobSteps steps, String message) {
    assertThat(
        assertThrows(IllegalArgumentException.class, () -> Pipeline.applyTransform(input, steps))
            .getMessage(),
        containsString(message));
  }

  @Test
  public void theConnectorsAreNotBrought() {
    for (String absent :
        List.of(
            "org.apache.kafka.clients.consumer.Consumer",
            "org.sqlite.JDBC",
            "org.postgresql.Driver")) {
      assertThrows(ClassNotFoundException.class, () -> Class.forName(absent));
    }
  }
}
