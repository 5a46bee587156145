package dev.mullion.sink.deliver;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.lessThan;
import static org.junit.Assert.assertThrows;

import dev.mullion.flow.Origins;
import dev.mullion.job.Parameters;
import dev.mullion.job.RunException;
import dev.mullion.row.Layout;
import dev.mullion.row.Rejected;
import dev.mullion.row.Row;
import dev.mullion.sink.Feed;
import dev.mullion.sink.Result;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.Test;

/** Which rows a destination that refuses whole batches gets, and whose fault a refusal is. */
public class RefusalsTest {
  private static final Origins LINES = new Origins(List.of((part, line) -> String.valueOf(line)));

  private final List<Long> taken = new ArrayList<>();
  private final List<Long> rejected = new ArrayList<>();
  private Predicate<List<Long>> refuses = lines -> false;
  private int requests;

  @Test
  public void eachRowIsTakenOnceAndInOrderOrElseRejected() {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      int most = 1 + random.nextInt(150);
      Set<Long> bad = random.longs(random.nextInt(60), 1, 400).boxed().collect(Collectors.toSet());
      refuses = lines -> lines.size() > most || lines.stream().anyMatch(bad::contains);
      taken.clear();
      rejected.clear();

      ResultBatcher sender = sender();
      for (int from = 0; from < 400; ) {
        int to = Math.min(400, from + random.nextInt(250));
        send(sender, from, to);
        from = to;
      }

      assertThat("seed " + seed, taken, is(linesWhere(line -> !bad.contains(line))));
      assertThat("seed " + seed, rejected, is(linesWhere(bad::contains)));
    }
  }

  @Test
  public void aLimitOnSizeIsRememberedBetweenBatches() {
    refuses = lines -> lines.size() > 30;
    send(sender(), 0, 10_000);

    assertThat(taken, hasSize(10_000));
    // Parts of 25 rows take 400. Halving each batch of 100 anew would take 700.
    assertThat(requests, is(lessThan(450)));
  }

  @Test
  public void aLoneBadRowAtTheStartIsRejected() {
    refuses = lines -> lines.contains(0L);
    send(sender(), 0, 1);

    assertThat(rejected, is(List.of(0L)));
  }

  @Test
  public void aLongRunOfBadRowsIsRejectedWhileOthersAreStillTaken() {
    refuses = lines -> lines.stream().anyMatch(line -> line > 0);
    ResultBatcher sender = sender();
    send(sender, 0, 1);
    send(sender, 1, 400);

    assertThat(rejected, is(linesWhere(line -> line > 0)));
  }

  @Test
  public void oneBadKeyInManyWindowsIsRejected() {
    refuses = lines -> !lines.isEmpty();
    send(sender("key"), 0, 60);

    assertThat(rejected, hasSize(60));
  }

  @Test
  public void aDestinationThatRefusesEverythingFailsTheJobSoon() {
    refuses = lines -> true;

    assertThat(failure(sender(), 0, 2), containsString("refuses even an empty batch: no"));
    assertThat(failure(sender(), 0, 100), containsString("refuses even an empty batch: no"));
    assertThat(requests, is(lessThan(30)));
    assertThat(rejected, is(empty()));
  }

  @Test
  public void aDestinationThatTakesNoRowFailsTheJob() {
    refuses = lines -> !lines.isEmpty();

    assertThat(failure(sender(), 0, 50), containsString("refused 50 rows and taken none"));
    assertThat(rejected, is(empty()));
  }

  @Test
  public void aDestinationThatStopsTakingRowsFailsTheJob() {
    ResultBatcher sender = sender();
    send(sender, 0, 5);
    refuses = lines -> !lines.isEmpty();

    assertThat(failure(sender, 5, 50), containsString("even a row that it took before"));
    assertThat(rejected, is(empty()));
  }

  private String failure(ResultBatcher sender, int from, int to) {
    return assertThrows(RunException.class, () -> send(sender, from, to)).getMessage();
  }

  private static List<Long> linesWhere(LongPredicate condition) {
    return LongStream.range(0, 400).filter(condition).boxed().toList();
  }

  private void send(ResultBatcher sender, int from, int to) {
    Result result = Result.of(Row.of(Layout.of("key"), "ann"));
    List<Rejected> rows =
        new ArrayList<>(
            sender.add(
                LongStream.range(from, to)
                    .mapToObj(line -> Event.live(result, 0, Position.of(0, line)))
                    .toList()));
    rows.addAll(sender.flush());
    rows.forEach(row -> rejected.add(Long.valueOf(row.origin())));
  }

  private ResultBatcher sender(String... key) {
    Feed feed =
        new Feed(
            "step",
            List.of("key"),
            false,
            List.of(key),
            Feed.Panes.SINGLE,
            false,
            LINES.idsOf("step"));
    return new ResultBatcher(
        new Delivery(
            "test", 100, Duration.ofMinutes(1), new Parameters(Map.of(), name -> null).redactor()),
        () ->
            batch -> {
              requests++;
              List<Long> lines = batch.stream().map(event -> event.position().offset()).toList();
              if (refuses.test(lines)) {
                throw new RefusedRowsException(Refusal.ofContent("no"));
              }
              taken.addAll(lines);
            },
        new Undeliverable("sink", feed, LINES, ZoneOffset.UTC));
  }
}
