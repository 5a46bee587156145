package dev.mullion.direct;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsInAnyOrder;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.endsWith;
import static org.hamcrest.Matchers.everyItem;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.Rule;
import org.junit.Test;

/** What the planner adds to the library's operations: rows, keys, clocks and chains. */
public class StepsTest {
  private static final String BATCH = "sources: {in: {file: in.csv, time: ts}}\n";
  private static final String REPLAY =
      "sources: {in: {file: in.csv, time: ts, replay: true, lag: 0s}}\n";

  @Rule public final JobFolder folder = new JobFolder();

  private Outcome run(String sources, String... steps) throws IOException {
    return folder.run(sources + "steps:\n  " + String.join("\n  ", steps));
  }

  @Test
  public void setSeesTheRowAsItCameAndStepsMayComeInAnyOrder() throws IOException {
    folder.events("a,b", "01,1,2");
    Outcome run =
        folder.run(
            BATCH
                + """
                steps:
                  kept: {from: swapped, select: [A, b, sum]}
                  swapped: {from: in, set: {a: b, b: a, sum: a + b}}
                sinks: [{from: kept, stdout: true}]
                """);
    assertThat(run.out().lines().toList(), contains("{\"A\":\"2\",\"b\":\"1\",\"sum\":3}"));
  }

  @Test
  public void selectNamesExpressionsAndStillTakesAnyColumnsName() throws IOException {
    folder.events("a,Known As Name,sold as new", "01,2,x,y");

    Outcome run =
        run(
            BATCH,
            """
            s: {from: in, select: [a AS b, CAST(a AS BIGINT) * 2 as c, 'a || ''!'' AS "d e"', Known As Name, '"sold as new"']}
            """);

    assertThat(
        run.out().strip(),
        is("{\"b\":\"2\",\"c\":4,\"d e\":\"2!\",\"Known As Name\":\"x\",\"sold as new\":\"y\"}"));
  }

  @Test
  public void havingGivesWhatAStepAfterItWouldAndIsCounted() throws IOException {
    folder.events("k,v", "01,a,1", "02,b,9", "12,a,3", "03,a,7", "04,b,-8", "25,b,6");
    String condition = "t > 2 AND second(event_time) < 25";
    for (String operation :
        List.of("window: {type: fixed, size: 10s}, allowed_lateness: 1m", "running: {ttl: 1h}")) {
      String step = "a: {from: in, key: k, compute: {t: sum(v)}, " + operation;

      Outcome having = run(REPLAY, step + ", having: " + condition + "}");
      List<String> after = run(REPLAY, step + "}", "b: {from: a, where: " + condition + "}").rows();

      assertThat(after.size(), greaterThan(1));
      assertThat(having.rows(), containsInAnyOrder(after.toArray()));
      assertThat(having.err(), containsString("of them filtered by having"));
    }
  }

  @Test
  public void computeReadsTheEventsOwnFieldsAndItsTime() throws IOException {
    folder.events("v", "01,2", "04,6");

    Outcome run =
        run(
            BATCH,
            "a: {from: in, running: {ttl: 1h}, compute: {r: v / avg(v), gap: 'seconds_between(lag(event_time), event_time)'}}",
            "b: {from: a, select: [r * 10 > 14 AS high, gap]}");

    assertThat(run.rows(), containsInAnyOrder("false null", "true 3"));
  }

  @Test
  public void aGlobalWindowsFinalRowHasNoEventTime() throws IOException {
    folder.events("v", "01,2", "04,6");

    Outcome run =
        run(
            BATCH,
            "a: {from: in, window: {type: global}, compute: {n: count(*)}}",
            "b: {from: a, select: [n, event_time AS at]}");

    assertThat(run.out().strip(), is("{\"n\":2,\"at\":null}"));
  }

  @Test
  public void stepsAfterAGlobalWindowWriteNoTimes() throws IOException {
    folder.events("v", "01,2", "04,6");

    Outcome run =
        run(
            BATCH,
            "a: {from: in, window: {type: global}, compute: {n: count(*)}}",
            "b: {from: a, window: {type: count, size: 1}, compute: {n: sum(n)}}",
            "c: {from: b, alert: {when: n > 1}}",
            "d: {from: c, select: [window_start, window_end, since, n]}");

    assertThat(
        run.out().strip(),
        is("{\"window_start\":null,\"window_end\":null,\"since\":null,\"n\":2}"));
  }

  @Test
  public void aNumberKeyStaysANumberInEmptyWindowsAndTimeouts() throws IOException {
    folder.write("in.jsonl", "{\"ts\": \"2024-01-01T00:00:01Z\", \"k\": 7}\n");
    String json = "sources: {in: {file: in.jsonl, time: ts}}\n";
    List<String> filled =
        run(
                json,
                "a: {from: in, key: k, window: {type: fixed, size: 1m}, fill: 1m, compute: {n: count(*)}}")
            .out()
            .lines()
            .toList();
    assertThat(filled, hasSize(2));
    assertThat(filled, everyItem(containsString("\"k\":7,")));
    assertThat(
        run(json, "a: {from: in, key: k, timeout: {after: 1m}}").out(), containsString("\"k\":7,"));
  }

  @Test
  public void anEmptyResultHasItsOwnKeysKind() throws IOException {
    StringBuilder events = new StringBuilder();
    List<String> keys = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      keys.add(i % 2 == 0 ? Integer.toString(i) : "\"" + i + "\"");
      events.append("{\"ts\": \"2024-01-01T00:00:01Z\", \"k\": %s}\n".formatted(keys.get(i)));
    }
    folder.write("in.jsonl", events.toString());
    List<String> twice =
        keys.stream().flatMap(k -> Stream.of(k, k)).map(k -> "{\"k\":" + k + "}").sorted().toList();
    for (String empties :
        List.of(
            "fill: 1m",
            "fill: 1m, evict: {keep_last: 1}",
            "early: {events: 1}, panes: discarding")) {
      Outcome run =
          run(
              "sources: {in: {file: in.jsonl, time: ts, replay: true, lag: 0s}}\n",
              "a: {from: in, key: k, window: {type: fixed, size: 1m}, compute: {n: count(*)}, %s}"
                  .formatted(empties),
              "b: {from: a, select: [k]}");
      assertThat(empties, run.out().lines().sorted().toList(), is(twice));
    }
  }

  @Test
  public void rowsRejectedFromOneRecordHaveIdsOfTheirOwn() throws IOException {
    folder.events("items,price", "01,a a b,free");
    folder.run(
        BATCH
            + """
      steps:
        each: {from: in, explode: {item: "split(items, ' ')"}}
        priced: {from: each, set: {price: price + 0}}
      sinks: [{from: rejected, probe: true}]
      """);
    assertThat(Set.copyOf(ProbeSink.SEEN), hasSize(3));
  }

  @Test
  public void aJobTypedWithCombiningAccentsMatchesItsData() throws IOException {
    folder.events("pr\u00e9nom", "01,Zo\u00eb", "02,Zoe");
    assertThat(
        run(BATCH, "a: {from: in, where: pre\u0301nom = 'Zoe\u0308', select: [pre\u0301nom]}")
            .rows(),
        contains("Zo\u00eb"));
  }

  @Test
  public void aNullKeyJoinsNothingButALeftRowStillComesOut() throws IOException {
    folder.events("k,v", "01,,a", "02,x,b");
    assertThat(
        run(
                BATCH,
                "j: {from: in, key: k, join: {with: in, between: [-1m, 1m], type: left}}",
                "s: {from: j, select: [v, in_v]}")
            .rows(),
        contains("a null", "b b"));
  }

  @Test
  public void aLookupKeepsAFieldThatOnlyLooksLikeTheTables() throws IOException {
    folder.events("user_ref,user_note", "01,1,hello", "02,2,bye");
    folder.write("user.csv", "ref,name\n1,Ann\n");
    assertThat(
        run(
                BATCH + "tables: {user: {file: user.csv}}\n",
                "l: {from: in, key: user_ref, lookup: {table: user, key: ref}}",
                "s: {from: l, select: [user_ref, user_name, user_note]}")
            .rows(),
        contains("1 Ann hello", "2 null bye"));
  }

  @Test
  public void aJoinedFieldIsAskedOfItsOwnSide() throws IOException {
    folder.events("visit_id,visit_note", "01,1,hello", "02,2,bye");
    folder.write(
        "visit.jsonl", "{\"ts\": \"2024-01-01T00:00:01Z\", \"ref\": 1, \"page\": \"home\"}");
    String sources =
        "sources: {in: {file: in.csv, time: ts}, visit: {file: visit.jsonl, time: ts}}\n";
    String join =
        "j: {from: in, key: visit_id, join: {with: visit, key: ref, between: [0s, 0s], type: left}}";
    assertThat(
        run(sources, join, "s: {from: j, select: [visit_note, visit_page]}").rows(),
        contains("hello home", "bye null"));
    assertThat(
        run(sources, join, "s: {from: j, select: [visit_paeg]}").err(), containsString("\"paeg\""));
  }

  @Test
  public void aSessionGapMayVaryByEvent() throws IOException {
    folder.events("gap", "00,10", "05,0.5", "20,1.5");
    assertThat(
        run(
                BATCH,
                "s: {from: in, window: {type: session, gap: {seconds: gap}}, compute: {n: count(*)}}")
            .rows(),
        contains("00:00:00 00:00:10 2", "00:00:20 00:00:21.500 1"));
  }

  @Test
  public void aStartWithNoEndTimesOut() throws IOException {
    folder.events("k,what", "01,a,open", "02,b,open", "11,a,close", "13,b,close");
    assertThat(
        run(
                REPLAY,
                "t: {from: in, key: k, timeout: {after: 10s, start: what = 'open', end: what = 'close'}}",
                "s: {from: t, select: [k, timed_out_at]}")
            .rows(),
        contains("b 00:00:12"));
  }

  @Test
  public void topRanksEachWindowsFinalRowsWithTiesAndNullsLast() throws IOException {
    folder.events("k,v", "01,a,5", "02,b,1", "03,c,", "12,c,2", "13,d,", "04,b,4");
    assertThat(
        run(
                REPLAY,
                "w: {from: in, key: k, window: {type: fixed, size: 10s}, allowed_lateness: 1m, compute: {t: sum(v)}}",
                "t: {from: w, top: {n: 2, by: t}}",
                "s: {from: t, select: [k, t, rank]}")
            .rows(),
        contains("a 5 1", "b 5 1", "c 2 1", "d null 2"));
  }

  @Test
  public void processingTimeIgnoresTheEventsOwnTimes() throws IOException {
    folder.events("k", "50,a", "01,a");
    String counted = "w: {from: %s, window: {type: session, gap: 1h}, compute: {n: count(*)}%s}";
    for (String sources : List.of(BATCH, REPLAY)) {
      for (Outcome run :
          List.of(
              run(sources, counted.formatted("in", ", clock: processing")),
              run(sources, "now: {from: in, clock: processing}", counted.formatted("now", "")))) {
        assertThat(run.rows(), contains(endsWith(" 2")));
        assertThat(run.out(), not(containsString("2024-01-01")));
      }
    }
  }

  @Test
  public void aBatchJoinsAReplay() throws IOException {
    folder.events("k,v", "01,x,a", "30,x,b");
    assertThat(
        run(
                "sources: {in: {file: in.csv, time: ts, replay: true, lag: 0s}, all: {file: in.csv, time: ts}}\n",
                "j: {from: in, key: k, join: {with: all, between: [0s, 1m]}}",
                "s: {from: j, select: [v, all_v]}")
            .rows(),
        containsInAnyOrder("a a", "a b", "b b"));
  }
}
