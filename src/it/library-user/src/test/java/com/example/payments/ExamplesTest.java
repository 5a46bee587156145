package com.example.payments;

import dev.mullion.transforms.Late;
import dev.mullion.transforms.Sides;
import dev.mullion.transforms.WindowResult;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.testing.TestPipeline;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.TimestampedValue;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.joda.time.Instant;
import org.junit.Rule;
import org.junit.Test;

public class ExamplesTest {
  private static final long MINUTE = 60_000;
  private static final Card CARD = new Card("4242");
  private static final Payment TEA = new Payment("cafe", 1);
  private static final Payment BREAD = new Payment("baker", 2);
  private static final Payment BOOK = new Payment("books", 4);
  private static final KvCoder<Card, Payment> CODER = KvCoder.of(Card.CODER, Payment.CODER);

  @Rule public final transient TestPipeline pipeline = TestPipeline.create();

  private static Instant minute(long minute) {
    return Instant.ofEpochMilli(minute * MINUTE);
  }

  private static <V> TimestampedValue<KV<Card, V>> at(long minute, V value) {
    return TimestampedValue.of(KV.of(CARD, value), minute(minute));
  }

  private Examples onAStream() {
    return new Examples(
        pipeline.apply(
            TestStream.create(CODER)
                .addElements(at(10, TEA), at(20, BREAD), at(75, BOOK))
                .advanceWatermarkToInfinity()));
  }

  private static <T> PCollection<String> byEnd(PCollection<KV<Card, WindowResult<T>>> results) {
    return results.apply(
        MapElements.into(TypeDescriptors.strings())
            .via(card -> card.getValue().endMillis() / MINUTE + ": " + card.getValue().value()));
  }

  @Test
  public void slidingWindowsTakeACorrectionAndReportWhatComesAfter() {
    var payments =
        TestStream.create(CODER)
            .addElements(at(10, TEA))
            .advanceWatermarkTo(minute(32))
            .addElements(at(20, BREAD))
            .advanceWatermarkTo(minute(70))
            .addElements(at(25, BOOK))
            .advanceWatermarkToInfinity();

    Examples.Hourly hourly = new Examples(pipeline.apply(payments)).hourly();

    PAssert.that(byEnd(hourly.totals())).containsInAnyOrder("30: 3", "60: 3");
    PAssert.that(hourly.late())
        .containsInAnyOrder(
            List.of(KV.of(CARD, new Late<>(BOOK, minute(25), minute(70), Late.Reason.LATE))));
    pipeline.run();
  }

  @Test
  public void takingsNeedNoKey() {
    PAssert.that(
            onAStream()
                .takings()
                .apply(MapElements.into(TypeDescriptors.longs()).via(WindowResult::value)))
        .containsInAnyOrder(3L, 4L);
    pipeline.run();
  }

  @Test
  public void lookupReadsASideInput() {
    var payments = Create.timestamped(at(10, TEA)).withCoder(CODER);
    var holders =
        Create.of(KV.of(CARD, "Ann")).withCoder(KvCoder.of(Card.CODER, StringUtf8Coder.of()));

    PAssert.that(
            new Examples(pipeline.apply("Payments", payments))
                .lookupInSideInput(pipeline.apply("Holders", holders)))
        .containsInAnyOrder(List.of(KV.of(CARD, "Ann at " + TEA.shop())));
    pipeline.run();
  }

  @Test
  public void trailingAnswersEachPaymentForEachRange() {
    var payments = Create.timestamped(at(75, BOOK), at(10, TEA), at(20, BREAD)).withCoder(CODER);

    PAssert.that(new Examples(pipeline.apply(payments)).trailing())
        .containsInAnyOrder(
            List.of(
                KV.of(CARD, KV.of(TEA, List.of(1L, 1L))),
                KV.of(CARD, KV.of(BREAD, List.of(3L, 3L))),
                KV.of(CARD, KV.of(BOOK, List.of(6L, 7L)))));
    pipeline.run();
  }

  @Test
  public void joinPairsADisputeWithThePaymentsOfTheHourBefore() {
    var payments = Create.timestamped(at(10, TEA), at(20, BREAD), at(75, BOOK)).withCoder(CODER);
    var disputes =
        Create.timestamped(at(72, "stolen"))
            .withCoder(KvCoder.of(Card.CODER, StringUtf8Coder.of()));

    PAssert.that(
            new Examples(pipeline.apply("Payments", payments))
                .join(pipeline.apply("Disputes", disputes)))
        .containsInAnyOrder(List.of(KV.of(CARD, Sides.both(BREAD, "stolen"))));
    pipeline.run();
  }

  @Test
  public void asOfJoinGivesEachPaymentTheLimitOfItsTime() {
    var payments = Create.timestamped(at(10, TEA), at(75, BOOK)).withCoder(CODER);
    var limits =
        Create.timestamped(at(0, 5L), at(20, 9L), at(80, 1L))
            .withCoder(KvCoder.of(Card.CODER, VarLongCoder.of()));

    PAssert.that(
            new Examples(pipeline.apply("Payments", payments))
                .asOf(pipeline.apply("Limits", limits)))
        .containsInAnyOrder(
            List.of(KV.of(CARD, Sides.both(TEA, 5L)), KV.of(CARD, Sides.both(BOOK, 9L))));
    pipeline.run();
  }

  @Test
  public void patternFindsSmallPaymentsBeforeALargeOne() {
    PAssert.that(byEnd(onAStream().pattern())).containsInAnyOrder("75: 3");
    pipeline.run();
  }

  @Test
  public void lookupAddsTheHolder() throws Exception {
    PAssert.that(onAStream().lookup(() -> Map.of(CARD, "holder")))
        .containsInAnyOrder(
            List.of(
                KV.of(CARD, "holder at cafe"),
                KV.of(CARD, "holder at baker"),
                KV.of(CARD, "holder at books")));
    pipeline.run();
  }

  @Test
  public void wholeWindowSeesWhatEnteredAndLeft() {
    PAssert.that(byEnd(onAStream().wholeWindow()))
        .containsInAnyOrder("30: +2 -0", "60: +0 -0", "90: +1 -2", "120: +0 -0");
    pipeline.run();
  }

  @Test
  public void evictorLeavesOutTheFirstPayment() {
    PAssert.that(byEnd(onAStream().evicting())).containsInAnyOrder("1440: 6");
    pipeline.run();
  }

  @Test
  public void keyedFunctionMovesItsTimer() {
    PAssert.that(onAStream().keyed())
        .containsInAnyOrder(List.of(KV.of(CARD, "quiet after 2"), KV.of(CARD, "quiet after 1")));
    pipeline.run();
  }

  @Test
  public void beamsOwnWindowsAndTriggersWork() {
    PAssert.that(onAStream().triggered()).containsInAnyOrder(List.of(KV.of(CARD, 7L)));
    pipeline.run();
  }
}
