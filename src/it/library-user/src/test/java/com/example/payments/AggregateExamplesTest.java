package com.example.payments;

import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.testing.TestPipeline;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.TimestampedValue;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.joda.time.Instant;
import org.junit.Rule;
import org.junit.Test;

public class AggregateExamplesTest {
  private static final Card CARD = new Card("4242");

  @Rule public final transient TestPipeline pipeline = TestPipeline.create();

  private static TimestampedValue<KV<Card, Payment>> at(long minute, String shop, long cents) {
    return TimestampedValue.of(
        KV.of(CARD, new Payment(shop, cents)), Instant.ofEpochMilli(minute * 60_000));
  }

  @Test
  public void aggregatesWorkInMullionsOperationsAndInBeams() {
    PCollection<KV<Card, Payment>> payments =
        pipeline.apply(
            Create.timestamped(at(75, "baker", 2), at(10, "cafe", 1), at(20, "books", 4))
                .withCoder(KvCoder.of(Card.CODER, Payment.CODER)));

    PAssert.that(
            AggregateExamples.hourly(payments)
                .apply(
                    "Percentiles",
                    MapElements.into(TypeDescriptors.strings())
                        .via(result -> result.getValue().value().toString())))
        .containsInAnyOrder("4", "2");
    PAssert.that(
            AggregateExamples.soFar(payments)
                .apply(
                    "Summaries",
                    MapElements.into(TypeDescriptors.strings())
                        .via(result -> result.getValue().getValue())))
        .containsInAnyOrder(
            "null from cafe, most at cafe",
            "4 from cafe, most at books",
            "6 from cafe, most at books");
    PAssert.that(AggregateExamples.lastShops(payments)).containsInAnyOrder(KV.of(CARD, "baker"));
    pipeline.run();
  }
}
