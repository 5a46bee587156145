package dev.mullion.transforms;

import static org.joda.time.Duration.millis;
import static org.junit.Assume.assumeFalse;

import dev.mullion.transforms.testing.Runners;
import dev.mullion.transforms.testing.Timeline;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.state.TimeDomain;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.values.KV;
import org.junit.Test;

/** The operations that are not windows, move by move, with ties, disorder and late events. */
public class KeyedPipelineTest {
  @Test
  public void trailingGivesTiedEventsOneAnswer() {
    answers(Trailing.over(millis(10), millis(100)).perKey(Sum.ofLongs()))
        .event(11, 8L)
        .event(10, 2L)
        .event(0, 1L)
        .watermark(10, "1: [1, 1]")
        .event(10, 4L)
        .watermark(11, "2: [7, 7]", "4: [7, 7]")
        .event(10, 16L, "LATE 16 at 10 by 11")
        .end("8: [14, 15]");
  }

  @Test
  public void immediateTrailingNeverCountsLaterTimes() {
    answers(
            Trailing.over(millis(10))
                .immediately()
                .withAllowedLateness(millis(20))
                .perKey(Sum.ofLongs()))
        .event(10, 1L, "1: [1]")
        .event(10, 2L, "2: [3]")
        .event(5, 4L, "4: [4]")
        .watermark(35)
        .event(15, 8L, "8: [15]")
        .event(14, 16L, "LATE 16 at 14 by 35")
        .end();
  }

  @Test
  public void runningStartsAfreshAfterItsTtl() {
    answers(Running.withTtl(millis(10)).perKey(Sum.ofLongs()))
        .event(9, 2L)
        .event(0, 1L)
        .event(9, 4L)
        .event(19, 8L)
        .watermark(10, "1: 1", "2: 3", "4: 7")
        .event(9, 16L, "LATE 16 at 9 by 10")
        .end("8: 8");
  }

  @Test
  public void immediateRunningCountsInArrivalOrder() {
    answers(Running.withoutTtl().immediately().withAllowedLateness(millis(5)).perKey(Sum.ofLongs()))
        .event(9, 1L, "1: 1")
        .event(9, 2L, "2: 3")
        .watermark(10)
        .event(5, 4L, "4: 7")
        .event(4, 8L, "LATE 8 at 4 by 10")
        .end();
  }

  @Test
  public void dedupeKeepsTheEarliest() {
    Timeline.of(Dedupe.within(millis(10)).perKey(), String::valueOf)
        .event(9, 1L)
        .event(0, 2L)
        .event(0, 3L)
        .event(10, 4L)
        .watermark(1, "2")
        .event(0, 5L, "LATE 5 at 0 by 1")
        .end("4");
  }

  @Test
  public void aSilentKeyTimesOut() {
    Timeline.of(
            Timeout.after(millis(10)).perKey(),
            silence ->
                silence.firstSeen().getMillis()
                    + " "
                    + silence.lastSeen().getMillis()
                    + " "
                    + silence.timedOutAt().getMillis())
        .event(9, 1L)
        .event(0, 2L)
        .event(9, 3L)
        .watermark(18)
        .watermark(19, "0 9 19")
        .event(18, 4L, "LATE 4 at 18 by 19")
        .event(19, 5L)
        .end("19 19 29");
  }

  @Test
  public void aStartWithNoEndTimesOut() {
    Timeline.of(
            Timeout.after(millis(10)).perKey(value -> value > 0, value -> value < 0),
            String::valueOf)
        .event(11, -1L)
        .event(0, 1L)
        .event(1, 2L)
        .event(11, 3L)
        .watermark(10)
        .watermark(11, "1")
        .event(10, -2L, "LATE -2 at 10 by 11")
        .event(12, 4L)
        .end("4");
  }

  @Test
  public void topKeepsTies() {
    answers(TopRanks.upTo(2).perKey(Long::compare))
        .event(20, 1L)
        .event(10, 7L)
        .event(10, 5L)
        .event(10, 9L)
        .watermark(10)
        .event(10, 7L)
        .watermark(11, "9: 1", "7: 2", "7: 2")
        .event(10, 99L, "LATE 99 at 10 by 11")
        .end("1: 1");
  }

  @Test
  public void aLeftJoinWaitsUntilNoMatchCanCome() {
    PerKey<String, Sides<Long, Long>, Sides<Long, Long>> join =
        IntervalJoin.between(millis(0), millis(10)).left().perKey();
    new Timeline<>(
            join,
            Sides.coder(VarLongCoder.of(), VarLongCoder.of()),
            Sides.ofLeft(0L),
            Sides::toString)
        .event(15, Sides.ofRight(1L))
        .event(5, Sides.ofRight(2L))
        .event(5, Sides.ofLeft(3L))
        .event(16, Sides.ofLeft(4L))
        .watermark(6, "(3, 2)")
        .event(5, Sides.ofLeft(5L), "LATE (5, null) at 5 by 6")
        .event(5, Sides.ofRight(6L), "LATE (null, 6) at 5 by 6")
        .watermark(26, "(3, 1)")
        .watermark(27, "(4, null)")
        .end();
  }

  @Test
  public void anAsOfJoinTakesTheLastRightEventThatIsNotTooOld() {
    PerKey<String, Sides<Long, Long>, Sides<Long, Long>> join =
        AsOfJoin.between(millis(-10), millis(0)).perKey();
    new Timeline<>(
            join,
            Sides.coder(VarLongCoder.of(), VarLongCoder.of()),
            Sides.ofLeft(0L),
            Sides::toString)
        .event(5, Sides.ofLeft(1L))
        .event(5, Sides.ofRight(2L))
        .event(1, Sides.ofLeft(3L))
        .event(2, Sides.ofRight(4L))
        .watermark(5, "(3, null)")
        .watermark(6, "(1, 2)")
        .event(5, Sides.ofRight(5L), "LATE (null, 5) at 5 by 6")
        .event(15, Sides.ofLeft(6L))
        .event(16, Sides.ofLeft(7L))
        .end("(6, 2)", "(7, null)");
  }

  @Test
  public void aMatchComesAsSoonAsItIsSettled() {
    Match<Long> match =
        Match.<Long>pattern("a+ b+")
            .define("a", value -> value > 0)
            .define("b", value -> value < 0)
            .within(millis(10));
    Timeline.of(match.perKey(new MatchTest.Names()), found -> found.value())
        .event(5, 2L)
        .event(0, 1L)
        .event(12, -3L)
        .event(13, 4L)
        .watermark(13)
        .watermark(14, "a2b-3")
        .event(13, -5L, "LATE -5 at 13 by 14")
        .event(14, -6L)
        .watermark(23)
        .watermark(24, "a4b-6")
        .event(30, 7L)
        .end();
  }

  @Test
  public void anAlertFiresOnceAndIsResolvedByAnEventOrASilence() {
    Timeline.of(
            Alert.after(millis(10)).resolvingAfter(millis(20)).perKey(value -> value > 0),
            notice -> notice.status() + " " + notice.value() + " " + notice.since().getMillis())
        .event(10, 2L)
        .event(0, 1L)
        .event(12, 3L)
        .watermark(10)
        .watermark(13, "FIRING 2 0")
        .event(12, -4L, "LATE -4 at 12 by 13")
        .event(14, -5L)
        .event(15, 6L)
        .event(25, 7L)
        .watermark(44, "RESOLVED -5 0", "FIRING 7 15")
        .watermark(45, "RESOLVED 7 15")
        .end();
  }

  /** Reads a value's three digits as its id, its revision and its score. */
  private record Digits() implements Leaderboard.Scoring<Long> {
    @Override
    public String idOf(Long value) {
      return String.valueOf(value / 100);
    }

    @Override
    public long revisionOf(Long value) {
      return value / 10 % 10;
    }

    @Override
    public int compare(Long a, Long b) {
      return Long.compare(a % 10, b % 10);
    }
  }

  @Test
  public void aLeaderboardRetractsWhatLeavesTheTop() {
    Timeline.of(
            Leaderboard.upTo(1).perKey(new Digits()),
            place -> (place.retracted() ? "-" : "+") + place.value())
        .event(9, 115L, "+115")
        .event(9, 217L, "-115", "+217")
        .event(9, 314L)
        .event(9, 222L, "-217", "+115")
        .event(9, 219L)
        .watermark(10)
        .event(9, 419L, "LATE 419 at 9 by 10")
        .end();
  }

  @Test
  public void severalSizesEndTogether() {
    Timeline.of(
            Aggregate.sliding(millis(10))
                .every(millis(5))
                .withSizes(millis(5), millis(10))
                .perKey(Sum.ofLongs()),
            row -> row.endMillis() + " " + row.value())
        .event(7, 2L)
        .event(2, 1L)
        .watermark(5, "5 [1, 1]")
        .event(4, 4L, "PARTLY_LATE 4 at 4 by 5")
        .watermark(10, "10 [2, 7]")
        .end("15 [0, 2]");
  }

  /** A positive value adds to the state and sets a timer that far ahead; zero cancels the timer. */
  private record Reminder(TimeDomain domain) implements KeyedFn<String, Long, Long, String> {
    @Override
    public void onEvent(Long value, Context<String, Long, String> context) {
      context.setState(value + (context.state() == null ? 0 : context.state()));
      if (value == 0) {
        context.cancelTimer("remind");
      } else if (domain == TimeDomain.EVENT_TIME) {
        context.setEventTimer("remind", context.timestamp().plus(millis(value)));
      } else {
        context.setProcessingTimer("remind", context.processingTime().plus(millis(value)));
      }
    }

    @Override
    public void onTimer(String name, TimeDomain firedIn, Context<String, Long, String> context) {
      context.output(name + " " + firedIn + " " + context.state());
    }
  }

  @Test
  public void eventTimersMoveAndCancelAndStateExpires() {
    reminders(KeyedProcess.withTtl(millis(50)), TimeDomain.EVENT_TIME)
        .event(2, 20L)
        .event(0, 10L)
        .watermark(22)
        .watermark(23, "remind EVENT_TIME 30")
        .event(22, 1L, "LATE 1 at 22 by 23")
        .event(30, 5L)
        .watermark(35)
        .event(35, 0L)
        .watermark(85)
        .event(85, 7L)
        .end("remind EVENT_TIME 7");
  }

  @Test
  public void processingTimersMoveAndCancel() {
    assumeFalse("a TestStream cannot move Flink's wall clock", Runners.isFlink());
    reminders(
            KeyedProcess.withoutTtl().immediately().withAllowedLateness(millis(5)),
            TimeDomain.PROCESSING_TIME)
        .event(0, 100L)
        .wallClockPlus(90)
        .event(0, 200L)
        .wallClockPlus(190)
        .wallClockPlus(11, "remind PROCESSING_TIME 300")
        .event(0, 100L)
        .event(0, 0L)
        .wallClockPlus(1_000)
        .end();
  }

  private static Timeline<Long, String> reminders(KeyedProcess process, TimeDomain domain) {
    return Timeline.of(
        process.perKey(new Reminder(domain), VarLongCoder.of(), StringUtf8Coder.of()),
        text -> text);
  }

  private static <T> Timeline<Long, KV<Long, T>> answers(PerKey<String, Long, KV<Long, T>> step) {
    return Timeline.of(step, answer -> answer.getKey() + ": " + answer.getValue());
  }
}
