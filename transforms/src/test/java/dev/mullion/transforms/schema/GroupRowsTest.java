package dev.mullion.transforms.schema;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasItems;
import static org.hamcrest.Matchers.is;
import static org.joda.time.Duration.millis;
import static org.junit.Assert.assertThrows;

import dev.mullion.transforms.Aggregate;
import dev.mullion.transforms.combine.AggregateFns;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.CoderRegistry;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.junit.Test;

public class GroupRowsTest {
  private static final GroupRows WINDOWS = GroupRows.over(Aggregate.fixed(millis(10)));
  private static final GroupRows COUNTS = WINDOWS.aggregate(FieldAggregate.count(), "n");

  private static PCollection<Row> payments() {
    return Pipeline.create().apply(Create.empty(Samples.PAYMENT));
  }

  private static void assertRefused(GroupRows group, String message) {
    assertThat(
        assertThrows(IllegalArgumentException.class, () -> payments().apply(group)).getMessage(),
        containsString(message));
  }

  @Test
  public void aFieldThatTheSchemaLacksIsRefused() {
    assertRefused(
        COUNTS.byFieldNames("crad"), "no field \"crad\"; name one of card, cents, share, shop");
    assertRefused(
        COUNTS.byFieldNames("shop.town"), "\"shop\" has no field \"town\"; name one of country");
    assertRefused(COUNTS.byFieldNames("card.x"), "\"card\" is STRING and not a row");
    assertRefused(
        WINDOWS.aggregate(FieldAggregate.maxBy("card", "x"), "n"),
        "cannot compute max_by(card, x): the input has no field \"x\"");
  }

  @Test
  public void anAggregateOfTheWrongTypeIsRefused() {
    assertRefused(
        WINDOWS.aggregate(FieldAggregate.sum("card"), "n"),
        "sum(card): \"card\" is STRING; name a field that holds numbers");
    assertRefused(WINDOWS.aggregate(FieldAggregate.max("shop"), "n"), "its values have no order");
    assertRefused(
        WINDOWS.aggregateField("share", Sum.ofLongs(), "n"),
        "the function takes a Long, so use one that takes a Double");
    assertRefused(
        WINDOWS.aggregateField("card", AggregateFns.sum(), "n"), "the function takes a Number");
    assertRefused(
        WINDOWS.aggregateField("cents", Sum.ofLongs(), Schema.Field.of("n", FieldType.STRING)),
        "returns a Long, which a field of type STRING cannot hold");
    assertRefused(
        WINDOWS.aggregateField("cents", new ResultTypesPipelineTest.TotalRow(), "n"),
        "give Schema.Field.of(name, type)");
  }

  @Test
  public void aKeyThatIsNotDeterministicIsRefused() {
    assertRefused(
        COUNTS.byFieldNames("card", "share"),
        "\"share\" is DOUBLE; keys are grouped by their bytes");
  }

  @Test
  public void settingsThatCannotWorkAreRefused() {
    assertRefused(WINDOWS, "there is nothing to compute");
    assertRefused(
        COUNTS.byFieldNames("card").aggregate(FieldAggregate.count(), "card"),
        "two fields named \"card\"");
    assertRefused(COUNTS.withGapField("cents"), "Aggregate.sessions()");
    assertThrows(
        IllegalArgumentException.class, () -> COUNTS.aggregate(FieldAggregate.count(), "n"));
    assertThat(
        assertThrows(
                IllegalArgumentException.class,
                () -> Pipeline.create().apply(Create.of("a")).apply(COUNTS))
            .getMessage(),
        containsString("has no schema"));
  }

  @Test
  public void aResultsTypeFollowsItsField() {
    Schema schema =
        payments()
            .apply(
                COUNTS
                    .aggregate(FieldAggregate.sum("cents"), "whole")
                    .aggregate(FieldAggregate.sum("cents").asDecimal(), "exact")
                    .aggregate(FieldAggregate.stddev("cents"), "spread")
                    .aggregate(FieldAggregate.last("shop"), "shop")
                    .aggregateField("cents", AggregateFns.approxPercentile(0.5), "own"))
            .finals()
            .getSchema();
    assertThat(
        FieldPath.describe(FieldType.row(schema)),
        is(
            "ROW(window_start DATETIME, window_end DATETIME, n INT64, whole INT64?, exact DECIMAL?, spread DOUBLE?, shop ROW(country STRING)?, own DECIMAL?)"));
  }

  @Test
  public void aSumNeverWrapsAround() {
    PCollection<Row> payments = payments();
    @SuppressWarnings("unchecked")
    var fields = (ElementFields<Object>) (ElementFields<?>) ElementFields.of(payments, "it");
    BoundAggregate sum = FieldAggregate.sum("cents").bind(fields, CoderRegistry.createDefault());
    Row most = Samples.payment(0, "a", Long.MAX_VALUE).getValue();
    Object total = sum.fn().apply(List.of(most, most));

    assertThat(
        assertThrows(IllegalStateException.class, () -> sum.result().toRow().convert(total))
            .getMessage(),
        is(
            "sum(cents) is 18446744073709551614, which is past the range of INT64; ask for it asDecimal"));
  }

  @Test
  public void stateIsLabelledWithWhatItMeans() {
    String sums = meaningOf(FieldAggregate.sum("cents"));
    assertThat(
        sums,
        is(
            "[sum(cents)] by [card] of ROW(card STRING?, cents INT64?, share DOUBLE, shop ROW(country STRING)?)"));
    assertThat(meaningOf(FieldAggregate.sum("cents").asDecimal()), is(sums));
  }

  @SuppressWarnings("unchecked")
  private static String meaningOf(FieldAggregate aggregate) {
    var input = (PCollection<Object>) (PCollection<?>) payments();
    return new Grouping(input, List.of("card"), Map.of("n", aggregate)).meaning();
  }

  @Test
  public void itShowsItsSettings() {
    DisplayData shown = DisplayData.from(COUNTS.byFieldNames("card"));
    assertThat(
        shown.items().stream().map(item -> item.getKey() + "=" + item.getValue()).toList(),
        hasItems("keyFields=[card]", "aggregates={n=count(*)}", "shards=64"));
  }
}
