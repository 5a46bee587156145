package com.example.payments;

import static dev.mullion.transforms.combine.AggregateFns.first;
import static dev.mullion.transforms.combine.AggregateFns.last;
import static dev.mullion.transforms.combine.AggregateFns.maxBy;
import static dev.mullion.transforms.combine.AggregateFns.percentile;
import static dev.mullion.transforms.combine.AggregateFns.sum;
import static org.joda.time.Duration.standardDays;
import static org.joda.time.Duration.standardHours;

import dev.mullion.transforms.Aggregate;
import dev.mullion.transforms.Results;
import dev.mullion.transforms.Running;
import dev.mullion.transforms.WindowResult;
import dev.mullion.transforms.combine.AggregateFn;
import dev.mullion.transforms.combine.AggregateFns;
import java.math.BigDecimal;
import java.util.List;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.transforms.Combine;
import org.apache.beam.sdk.transforms.Reify;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.TimestampedValue;

/** The examples of docs/aggregates.md. */
final class AggregateExamples {
  private AggregateExamples() {}

  static PCollection<KV<Card, WindowResult<BigDecimal>>> hourly(
      PCollection<KV<Card, Payment>> payments) {
    Results<Card, Payment, WindowResult<BigDecimal>> hourly =
        payments.apply(
            "HourlyP95",
            Aggregate.fixed(standardHours(1)).perKey(percentile(0.95).of(Payment::cents)));
    return hourly.finals();
  }

  static PCollection<KV<Card, KV<Payment, String>>> soFar(PCollection<KV<Card, Payment>> payments) {
    AggregateFn<Payment, String> summary =
        AggregateFns.<Payment>together(
                List.of(
                    sum().of(Payment::cents).where(payment -> payment.cents() > 1),
                    first(StringUtf8Coder.of()).of(Payment::shop),
                    maxBy(Payment::shop, StringUtf8Coder.of(), Payment::cents, VarLongCoder.of())))
            .thenApply(
                results -> "%s from %s, most at %s".formatted(results.toArray()),
                StringUtf8Coder.of());
    Results<Card, Payment, KV<Payment, String>> soFar =
        payments.apply("SoFar", Running.withTtl(standardDays(1)).perKey(summary));
    return soFar.finals();
  }

  static PCollection<KV<Card, String>> lastShops(PCollection<KV<Card, Payment>> payments) {
    PCollection<KV<Card, String>> lastShops =
        payments
            .apply(Reify.timestampsInValue())
            .apply(
                Combine.perKey(
                    last(StringUtf8Coder.of())
                        .of((TimestampedValue<Payment> timed) -> timed.getValue().shop())
                        .withTimestamps(TimestampedValue::getTimestamp)));
    return lastShops;
  }
}
