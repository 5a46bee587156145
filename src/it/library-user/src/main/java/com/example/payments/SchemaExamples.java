package com.example.payments;

import static org.joda.time.Duration.standardDays;
import static org.joda.time.Duration.standardHours;
import static org.joda.time.Duration.standardMinutes;

import dev.mullion.transforms.Aggregate;
import dev.mullion.transforms.Late;
import dev.mullion.transforms.PlainResults;
import dev.mullion.transforms.Results;
import dev.mullion.transforms.Trailing;
import dev.mullion.transforms.schema.FieldAggregate;
import dev.mullion.transforms.schema.GroupRows;
import java.util.List;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.Min;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptor;

/** The examples of docs/schemas.md. */
public final class SchemaExamples {
  private SchemaExamples() {}

  /** The totals, and then the late sales. */
  public static List<PCollection<Row>> hourly(PCollection<Sale> sales) {
    PlainResults<Row, Row> hourly =
        sales.apply(
            "Hourly",
            GroupRows.over(Aggregate.sliding(standardHours(1)).every(standardMinutes(30)))
                .byFieldNames("shop")
                .aggregate(FieldAggregate.sum("cents"), "takings")
                .aggregate(FieldAggregate.maxBy("clerk", "cents"), "best_clerk")
                .aggregateField("cents", Min.ofLongs(), "smallest"));
    PCollection<Row> totals = hourly.finals();
    PCollection<Row> late = hourly.late();
    return List.of(totals, late);
  }

  public static PCollection<Row> recent(PCollection<Sale> sales) {
    PlainResults<Row, Row> recent =
        sales.apply(
            "Recent",
            GroupRows.over(Trailing.over(standardHours(1), standardDays(1)).withShards(8))
                .byFieldNames("clerk")
                .aggregate(FieldAggregate.count(), "sales"));
    return recent.finals();
  }

  public static PCollection<Late<Sale>> lateSales(Results<String, Sale, ?> results) {
    PCollection<Late<Sale>> lateSales =
        results
            .late()
            .apply(
                "DropKey", MapElements.into(new TypeDescriptor<Late<Sale>>() {}).via(KV::getValue));
    return lateSales;
  }
}
