package dev.mullion.transforms.schema;

import static dev.mullion.transforms.schema.Samples.at;
import static dev.mullion.transforms.schema.Samples.expect;
import static dev.mullion.transforms.schema.Samples.payment;
import static java.util.Objects.requireNonNull;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.joda.time.Duration.millis;

import dev.mullion.transforms.Aggregate;
import dev.mullion.transforms.PlainResults;
import dev.mullion.transforms.Running;
import dev.mullion.transforms.Trailing;
import dev.mullion.transforms.combine.AggregateFns;
import dev.mullion.transforms.schema.Samples.PaymentPojo;
import dev.mullion.transforms.schema.Samples.PaymentRecord;
import dev.mullion.transforms.schema.Samples.PaymentValue;
import dev.mullion.transforms.testing.Runners;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.RowCoder;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.schemas.NoSuchSchemaException;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.SchemaRegistry;
import org.apache.beam.sdk.schemas.transforms.Group;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.testing.TestPipeline;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.Count;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.Max;
import org.apache.beam.sdk.transforms.Sets;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.transforms.windowing.GlobalWindows;
import org.apache.beam.sdk.transforms.windowing.SlidingWindows;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.joda.time.Instant;
import org.junit.Rule;
import org.junit.Test;

public class GroupRowsPipelineTest {
  private static final Aggregate TENS = Aggregate.fixed(millis(10)).withShards(1);

  @Rule public final TestPipeline pipeline = Runners.pipeline();

  private static GroupRows spend(GroupRows group) {
    return group.byFieldNames("card").aggregate(FieldAggregate.sum("cents"), "spend");
  }

  private PCollection<Row> payments() {
    return pipeline.apply(
        Create.timestamped(
                payment(0, "a", 1L),
                payment(2, "a", 4L),
                payment(3, "a", null),
                payment(12, "a", 8L),
                payment(5, null, null))
            .withCoder(RowCoder.of(Samples.PAYMENT)));
  }

  @Test
  public void everyKindOfElementGivesTheSameRows() throws NoSuchSchemaException {
    SchemaRegistry schemas = pipeline.getSchemaRegistry();
    streamOf(SerializableCoder.of(PaymentRecord.class), PaymentRecord::new);
    streamOf(schemas.getSchemaCoder(PaymentPojo.class), PaymentPojo::of);
    streamOf(schemas.getSchemaCoder(PaymentValue.class), PaymentValue::of);
  }

  private static <T> void streamOf(Coder<T> coder, BiFunction<String, Long, T> make) {
    Pipeline own = Pipeline.create(Runners.options());
    Runners.keepInOrder(own);
    PlainResults<Row, Row> results =
        own.apply(
                TestStream.create(coder)
                    .addElements(
                        at(1, make.apply("a", 2L)),
                        at(2, make.apply("a", 3L)),
                        at(3, make.apply("b", 7L)))
                    .advanceWatermarkTo(Instant.ofEpochMilli(20))
                    .addElements(at(4, make.apply("a", 9L)))
                    .advanceWatermarkToInfinity())
            .apply(spend(GroupRows.over(TENS)));
    expect("Sums", results.finals(), "a @0 @10 5", "b @0 @10 7");
    PAssert.that(
            results
                .late()
                .apply(
                    MapElements.into(TypeDescriptors.strings())
                        .via(GroupRowsPipelineTest::describeLate)))
        .containsInAnyOrder("9 at 4 by 20, late");
    Runners.assertNoStateIsLeft(own.run());
  }

  private static String describeLate(Row late) {
    return "%d at %d by %d, %s"
        .formatted(
            late.<Row>getValue("event").getInt64("cents"),
            late.<Instant>getValue("event_time").getMillis(),
            late.<Instant>getValue("watermark").getMillis(),
            late.getString("reason"));
  }

  @Test
  public void panesSayWhichTheyAre() {
    Runners.keepInOrder(pipeline);
    PlainResults<Row, Row> results =
        pipeline
            .apply(
                TestStream.create(Samples.PAYMENT)
                    .addElements(payment(1, "a", 2L))
                    .advanceWatermarkTo(Instant.ofEpochMilli(12))
                    .addElements(payment(2, "a", 3L))
                    .advanceWatermarkToInfinity())
            .apply(spend(GroupRows.over(TENS.withAllowedLateness(millis(5)))));

    expect("panes", results.output(), "a @0 @10 2 on_time 5", "a @0 @10 5 late 10");
    expect("finals", results.finals(), "a @0 @10 5 late 10");
    pipeline.run().waitUntilFinish();
  }

  @Test
  public void everyKindOfWindowGivesRows() {
    PCollection<Row> payments = payments();
    Map<String, GroupRows> groups =
        Map.of(
            "sizes",
                GroupRows.over(
                    Aggregate.sliding(millis(20))
                        .every(millis(10))
                        .withShards(1)
                        .withSizes(millis(10), millis(20))),
            "sessions", GroupRows.over(Aggregate.sessions(millis(5)).withShards(1)),
            "gaps", GroupRows.over(Aggregate.sessions().withShards(1)).withGapField("cents"),
            "count", GroupRows.over(Aggregate.count(3).withShards(1)),
            "global", GroupRows.over(Aggregate.global().withShards(1)));
    Function<String, PCollection<Row>> rows =
        name -> payments.apply(name + " step", spend(requireNonNull(groups.get(name)))).finals();

    PCollection<Row> sizes = rows.apply("sizes");
    assertThat(
        sizes.getSchema().getFieldNames(),
        contains("card", "window_start", "window_end", "spend_10ms", "spend_20ms"));
    expect(
        "sizes",
        sizes,
        "a @-10 @10 5 5",
        "a @0 @20 8 13",
        "a @10 @30 null 8",
        "null @-10 @10 null null",
        "null @0 @20 null null");
    expect("sessions", rows.apply("sessions"), "a @0 @8 5", "a @12 @17 8", "null @5 @10 null");
    expect("gaps", rows.apply("gaps"), "a @0 @1 1", "a @2 @6 4", "a @12 @20 8", "null @5 @6 null");
    expect("count", rows.apply("count"), "a @0 @3 5", "a @12 @12 8", "null @5 @5 null");
    expect("global", rows.apply("global"), "a 13", "null null");
    pipeline.run().waitUntilFinish();
  }

  @Test
  public void trailingAndRunningAddToEachEvent() {
    PCollection<Row> payments = payments();
    PCollection<Row> trailing =
        payments
            .apply(
                "Trailing",
                spend(GroupRows.over(Trailing.over(millis(1), millis(10)).withShards(1))))
            .finals();

    assertThat(
        trailing.getSchema().getFieldNames(),
        contains("card", "cents", "share", "shop", "spend_1ms", "spend_10ms"));
    expect(
        "trailing",
        trailing,
        "a 1 0.0 NZ 1 1",
        "a 4 0.5 NZ 4 5",
        "a null 0.75 null 4 5",
        "a 8 3.0 NZ 8 12",
        "null null 1.25 null null null");
    expect(
        "running",
        payments
            .apply("Running", spend(GroupRows.over(Running.withoutTtl().withShards(1))))
            .finals(),
        "a 1 0.0 NZ 1",
        "a 4 0.5 NZ 5",
        "a null 0.75 null 5",
        "a 8 3.0 NZ 13",
        "null null 1.25 null null");
    pipeline.run().waitUntilFinish();
  }

  @Test
  public void everyAggregateWorksBesideTheOthers() {
    GroupRows all = GroupRows.over(Aggregate.global().withShards(1));
    for (FieldAggregate aggregate :
        List.of(
            FieldAggregate.count(),
            FieldAggregate.count("cents"),
            FieldAggregate.countDistinct("shop"),
            FieldAggregate.approxCountDistinct("card"),
            FieldAggregate.sum("share"),
            FieldAggregate.mean("share"),
            FieldAggregate.median("cents").asDecimal(),
            FieldAggregate.percentile("cents", 1),
            FieldAggregate.percentileCont("cents", 0.25),
            FieldAggregate.min("card"),
            FieldAggregate.max("share"),
            FieldAggregate.first("shop.country"),
            FieldAggregate.last("cents"),
            FieldAggregate.collect("cents"),
            FieldAggregate.minBy("share", "cents"),
            FieldAggregate.maxBy("cents", "share"))) {
      all = all.aggregate(aggregate, aggregate.toString());
    }
    all =
        all.aggregateField("cents", Max.ofLongs(), "beam_max")
            .aggregateField("card", Max.<String>naturalOrder(), "beam_generic")
            .aggregateField("cents", AggregateFns.first(VarLongCoder.of()), "own")
            .aggregateFields(List.of("card", "cents"), Count.combineFn(), "rows")
            .aggregateField(
                "cents",
                new ResultTypesPipelineTest.TotalRow(),
                Schema.Field.of("row", FieldType.row(ResultTypesPipelineTest.TOTAL)));

    PCollection<Row> payments = payments();
    expect(
        "all",
        payments.apply(all).finals(),
        "5 3 1 1 5.5 1.1 4 8 2.5 a 3.0 NZ 8 [1, 4, 8] 0.0 8 8 a 1 5 13");
    expect(
        "two keys",
        payments
            .apply("Two", spend(GroupRows.over(TENS)).byFieldNames("shop.country", "card"))
            .finals(),
        "NZ a @0 @10 5",
        "NZ a @10 @20 8",
        "null a @0 @10 null",
        "null null @0 @10 null");
    pipeline.run().waitUntilFinish();
  }

  @Test
  public void slidingWindowsAgreeWithBeamsGroup() {
    Random random = new Random(7);
    PCollection<PaymentValue> payments =
        pipeline.apply(
            Create.timestamped(
                    Stream.generate(
                            () ->
                                at(
                                    100 + random.nextInt(60),
                                    PaymentValue.of("c" + random.nextInt(3), random.nextInt(99))))
                        .limit(80)
                        .toList())
                .withType(TypeDescriptor.of(PaymentValue.class)));
    PCollection<String> ours =
        payments
            .apply(
                spend(
                    GroupRows.over(Aggregate.sliding(millis(30)).every(millis(10)).withShards(2))))
            .finals()
            .apply(
                "Ours",
                MapElements.into(TypeDescriptors.strings())
                    .via(row -> row.getString("card") + " " + row.getInt64("spend")));
    PCollection<String> beams =
        payments
            .apply("Slide", Window.into(SlidingWindows.of(millis(30)).every(millis(10))))
            .apply(
                Group.<PaymentValue>byFieldNames("card")
                    .aggregateField("cents", Sum.ofLongs(), "spend"))
            .apply(
                "Beams",
                MapElements.into(TypeDescriptors.strings())
                    .via(
                        row ->
                            row.<Row>getValue("key").getString("card")
                                + " "
                                + row.<Row>getValue("value").getInt64("spend")))
            .apply("Unslide", Window.into(new GlobalWindows()));

    PAssert.thatSingleton(ours.apply("Count", Count.globally())).isEqualTo(24L);
    PAssert.that(PCollectionList.of(ours).and(beams).apply(Sets.exceptAll())).empty();
    pipeline.run().waitUntilFinish();
  }
}
