package com.example.payments;

import static org.joda.time.Duration.standardDays;
import static org.joda.time.Duration.standardHours;
import static org.joda.time.Duration.standardMinutes;

import dev.mullion.transforms.Aggregate;
import dev.mullion.transforms.AsOfJoin;
import dev.mullion.transforms.Evictor;
import dev.mullion.transforms.IntervalJoin;
import dev.mullion.transforms.KeyedProcess;
import dev.mullion.transforms.Late;
import dev.mullion.transforms.Match;
import dev.mullion.transforms.PlainResults;
import dev.mullion.transforms.Results;
import dev.mullion.transforms.Sides;
import dev.mullion.transforms.Trailing;
import dev.mullion.transforms.Triggered;
import dev.mullion.transforms.WholeWindow;
import dev.mullion.transforms.WindowResult;
import dev.mullion.transforms.lookup.Lookup;
import java.util.List;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.transforms.Count;
import org.apache.beam.sdk.transforms.Values;
import org.apache.beam.sdk.transforms.View;
import org.apache.beam.sdk.transforms.windowing.AfterPane;
import org.apache.beam.sdk.transforms.windowing.AfterWatermark;
import org.apache.beam.sdk.transforms.windowing.CalendarWindows;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.joda.time.Duration;

/** The examples of Mullion's library page, which a test compares with the page. */
final class Examples {
  record Hourly(
      PCollection<KV<Card, WindowResult<Long>>> totals,
      PCollection<KV<Card, Late<Payment>>> late) {}

  private final PCollection<KV<Card, Payment>> payments;

  Examples(PCollection<KV<Card, Payment>> payments) {
    this.payments = payments;
  }

  Hourly hourly() {
    Results<Card, Payment, WindowResult<Long>> hourly =
        payments.apply(
            "HourlySpend",
            Aggregate.sliding(standardHours(1))
                .every(standardMinutes(30))
                .withAllowedLateness(standardMinutes(5))
                .perKey(new Spend()));
    PCollection<KV<Card, WindowResult<Long>>> totals = hourly.finals();
    PCollection<KV<Card, Late<Payment>>> late = hourly.late();
    return new Hourly(totals, late);
  }

  PCollection<WindowResult<Long>> takings() {
    PlainResults<WindowResult<Long>, Late<Payment>> takings =
        payments
            .apply(Values.create())
            .apply("Takings", Aggregate.fixed(standardHours(1)).globally(new Spend()));
    return takings.finals();
  }

  PCollection<KV<Card, String>> lookupInSideInput(PCollection<KV<Card, String>> holders) {
    PCollection<KV<Card, String>> described =
        payments.apply(
            "AddHolder",
            Lookup.in(holders.apply(View.asMap()))
                .perKey(
                    (payment, holder) -> holder + " at " + payment.shop(), StringUtf8Coder.of()));
    return described;
  }

  PCollection<KV<Card, KV<Payment, List<Long>>>> trailing() {
    Results<Card, Payment, KV<Payment, List<Long>>> recent =
        payments.apply(
            "RecentSpend",
            Trailing.over(standardHours(1), standardDays(1)).immediately().perKey(new Spend()));
    return recent.output();
  }

  PCollection<KV<Card, Sides<Payment, String>>> join(PCollection<KV<Card, String>> disputes) {
    Results<Card, Sides<Payment, String>, Sides<Payment, String>> disputed =
        payments.apply(
            "Disputed", IntervalJoin.between(Duration.ZERO, standardHours(1)).perKey(disputes));
    return disputed.output();
  }

  PCollection<KV<Card, String>> lookup(Lookup.Loader<Card, String> holders) throws Exception {
    PCollection<KV<Card, String>> described =
        payments.apply(
            "AddHolder",
            Lookup.in(holders.load(), Card.CODER, StringUtf8Coder.of())
                .withRefresh(standardMinutes(5), holders)
                .perKey(
                    (payment, holder) -> holder + " at " + payment.shop(), StringUtf8Coder.of()));
    return described;
  }

  PCollection<KV<Card, WindowResult<String>>> wholeWindow() {
    Results<Card, Payment, WindowResult<String>> changes =
        payments.apply(
            "Changes",
            Aggregate.sliding(standardHours(1))
                .every(standardMinutes(30))
                .perKeyWholeWindow(
                    (WholeWindow<Card, Payment> window) ->
                        "+" + window.added().size() + " -" + window.expired().size(),
                    StringUtf8Coder.of()));
    return changes.output();
  }

  PCollection<KV<Card, WindowResult<Long>>> evicting() {
    Evictor<Payment> allButFirst = events -> events.subList(1, events.size());
    Results<Card, Payment, WindowResult<Long>> repeats =
        payments.apply(
            "RepeatSpend",
            Aggregate.fixed(standardDays(1)).perKeyEvicting(allButFirst, new Spend()));
    return repeats.output();
  }

  PCollection<KV<Card, Sides<Payment, Long>>> asOf(PCollection<KV<Card, Long>> limits) {
    Results<Card, Sides<Payment, Long>, Sides<Payment, Long>> limited =
        payments.apply("Limited", AsOfJoin.latest().perKey(limits));
    return limited.output();
  }

  PCollection<KV<Card, WindowResult<Long>>> pattern() {
    Results<Card, Payment, WindowResult<Long>> probed =
        payments.apply(
            "Probed",
            Match.<Payment>pattern("small{2,} large")
                .define("small", payment -> payment.cents() < 3)
                .define("large", payment -> payment.cents() >= 3)
                .within(standardHours(2))
                .perKey(Count.combineFn()));
    return probed.output();
  }

  PCollection<KV<Card, String>> keyed() {
    Results<Card, Payment, String> quiet =
        payments.apply(
            "QuietCards",
            KeyedProcess.withTtl(standardDays(1))
                .perKey(new QuietCards(), VarIntCoder.of(), StringUtf8Coder.of()));
    return quiet.output();
  }

  PCollection<KV<Card, Long>> triggered() {
    Triggered.Panes<Card, Payment, Long> yearly =
        payments.apply(
            "YearlySpend",
            Triggered.into(CalendarWindows.years(1))
                .triggering(
                    AfterWatermark.pastEndOfWindow()
                        .withEarlyFirings(AfterPane.elementCountAtLeast(100)))
                .withAllowedLateness(standardDays(1))
                .perKey(new Spend()));
    return yearly.output();
  }
}
