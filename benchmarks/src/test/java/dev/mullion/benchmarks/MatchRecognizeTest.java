package dev.mullion.benchmarks;

import static java.util.stream.Collectors.joining;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.is;

import dev.mullion.transforms.Match;
import dev.mullion.transforms.Match.Taken;
import dev.mullion.transforms.WindowResult;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderRegistry;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.transforms.Combine.CombineFn;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.TimestampedValue;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/**
 * Holds {@link Match} to Flink SQL's {@code MATCH_RECOGNIZE}, on random patterns and events.
 *
 * <p>The patterns are those on which Flink follows SQL. It has no alternatives or groups, and
 * refuses a pattern that can be empty, ends greedily, or has an option that is reluctant or follows
 * a greedy repeat. Its greedy repeat never gives an event back, so here no later name can take the
 * events of such a repeat. Its reluctant repeat takes more than it must if a second repeat follows,
 * so here none does.
 */
public class MatchRecognizeTest {
  private static final int PATTERNS = 20;
  private static final int KEYS = 3;
  private static final int EVENTS = 900;
  private static final int KINDS = 4;
  private static final List<String> GREEDY = List.of("+", "{2,}", "{1,3}", "*", "?");
  private static final List<String> RELUCTANT = List.of("+?", "{2,}?");

  /** Each name's count of events has its own three digits in a match's result. */
  private static final long PLACE = 1_000;

  private static final Queue<String> FOUND = new ConcurrentLinkedQueue<>();

  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  /**
   * One name of a pattern.
   *
   * @param kinds a bit for each kind of event that it takes
   */
  private record Part(char name, String quantifier, int kinds) implements Serializable {}

  private record Query(int number, List<Part> parts, int withinSeconds) {
    static Query random(int number, Random random) {
      List<Part> parts = new ArrayList<>();
      int free = (1 << KINDS) - 1;
      boolean mayVary = true;
      boolean wasGreedy = false;
      for (int left = 2 + random.nextInt(3); left > 0; left--) {
        int kinds = 0;
        while (kinds == 0) {
          kinds = free & random.nextInt(1 << KINDS);
        }
        List<String> choices = new ArrayList<>(List.of("", "", "{2}"));
        if (mayVary) {
          choices.addAll(RELUCTANT);
        }
        if (mayVary && left > 1 && kinds != free) {
          choices.addAll(GREEDY.subList(0, wasGreedy ? 3 : GREEDY.size()));
        }
        String quantifier = choices.get(random.nextInt(choices.size()));
        parts.add(new Part((char) ('A' + parts.size()), quantifier, kinds));
        wasGreedy = GREEDY.contains(quantifier);
        free &= wasGreedy ? ~kinds : -1;
        mayVary &= !RELUCTANT.contains(quantifier);
      }
      return new Query(number, parts, 6 + random.nextInt(20));
    }

    String pattern() {
      return parts.stream().map(part -> part.name() + part.quantifier()).collect(joining(" "));
    }

    String sql() {
      String counts = "CAST(0 AS BIGINT)";
      List<String> definitions = new ArrayList<>();
      for (Part part : parts) {
        counts += " + COUNT(%c.kind) * %d".formatted(part.name(), placeOf(part.name()));
        definitions.add("%c AS MOD(%d / %1$c.kind, 2) = 1".formatted(part.name(), part.kinds()));
      }
      return """
          SELECT %d, k, first_ms, last_ms, counts FROM events MATCH_RECOGNIZE (
            PARTITION BY k ORDER BY ts
            MEASURES MIN(ms) AS first_ms, MAX(ms) AS last_ms, %s AS counts
            AFTER MATCH SKIP PAST LAST ROW
            PATTERN (%s) WITHIN INTERVAL '%d' SECOND
            DEFINE %s)
          """
          .formatted(number, counts, pattern(), withinSeconds, String.join(", ", definitions));
    }

    Match<Integer> match() {
      // Flink's WITHIN leaves out its end.
      Match<Integer> match =
          Match.<Integer>pattern(pattern()).within(Duration.millis(withinSeconds * 1_000L - 1));
      for (Part part : parts) {
        match = match.define(String.valueOf(part.name()), kind -> (part.kinds() & kind) != 0);
      }
      return match;
    }
  }

  private static long placeOf(char name) {
    return name == 'A' ? 1 : PLACE * placeOf((char) (name - 1));
  }

  @Test
  public void findsWhatFlinkSqlFinds() throws Exception {
    Random random = new Random(Long.getLong("mullion.seed", 1));
    List<Query> queries =
        IntStream.range(0, PATTERNS).mapToObj(number -> Query.random(number, random)).toList();
    List<TimestampedValue<KV<Integer, Integer>>> events = new ArrayList<>();
    long time = 0;
    for (int i = 0; i < EVENTS; i++) {
      time += 500L * (1 + random.nextInt(2));
      KV<Integer, Integer> event = KV.of(random.nextInt(KEYS), 1 << random.nextInt(KINDS));
      events.add(TimestampedValue.of(event, Instant.ofEpochMilli(time)));
    }
    List<String> flinks = onFlinkSql(queries, events);
    List<String> mullions = onMullion(queries, events);
    assertThat(flinks.size(), greaterThan(20 * PATTERNS));
    for (Query query : queries) {
      assertThat(query.toString(), rowsOf(query, mullions), is(rowsOf(query, flinks)));
    }
  }

  private static List<String> rowsOf(Query query, List<String> rows) {
    return rows.stream().filter(row -> row.startsWith(query.number() + " ")).sorted().toList();
  }

  private List<String> onFlinkSql(
      List<Query> queries, List<TimestampedValue<KV<Integer, Integer>>> events) throws Exception {
    TableEnvironment tables = TableEnvironment.create(EnvironmentSettings.inStreamingMode());
    tables.getConfig().set("parallelism.default", "1").set("table.local-time-zone", "UTC");
    tables.executeSql(
        """
        CREATE TABLE events (k INT, kind INT, ms BIGINT, ts AS TO_TIMESTAMP_LTZ(ms, 3),
          WATERMARK FOR ts AS ts - INTERVAL '1' SECOND)
        WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = '%s')
        """
            .formatted(write(events).toUri()));
    String all = queries.stream().map(Query::sql).collect(joining("UNION ALL\n"));
    List<String> rows = new ArrayList<>();
    try (CloseableIterator<Row> results = tables.executeSql(all).collect()) {
      results.forEachRemaining(
          row ->
              rows.add(
                  IntStream.range(0, row.getArity())
                      .mapToObj(field -> String.valueOf(row.getField(field)))
                      .collect(joining(" "))));
    }
    return rows;
  }

  private Path write(List<TimestampedValue<KV<Integer, Integer>>> events) throws IOException {
    List<String> lines = new ArrayList<>();
    for (TimestampedValue<KV<Integer, Integer>> event : events) {
      KV<Integer, Integer> value = event.getValue();
      lines.add(value.getKey() + "," + value.getValue() + "," + event.getTimestamp().getMillis());
    }
    return Files.write(folder.newFile("events.csv").toPath(), lines);
  }

  private static List<String> onMullion(
      List<Query> queries, List<TimestampedValue<KV<Integer, Integer>>> events) {
    Pipeline pipeline =
        Pipeline.create(PipelineOptionsFactory.fromArgs("--runner=DirectRunner").create());
    PCollection<KV<Integer, Integer>> input = pipeline.apply(Create.timestamped(events));
    for (Query query : queries) {
      input
          .apply("Match" + query.number(), query.match().<Integer, Long>perKey(new NameCounts()))
          .finals()
          .apply("Collect" + query.number(), ParDo.of(new Collect(query.number())));
    }
    FOUND.clear();
    pipeline.run().waitUntilFinish();
    return List.copyOf(FOUND);
  }

  private static final class NameCounts extends CombineFn<Taken<Integer>, Long, Long> {
    @Override
    public Long createAccumulator() {
      return 0L;
    }

    @Override
    public Long addInput(Long counts, Taken<Integer> taken) {
      return counts + placeOf(taken.name().charAt(0));
    }

    @Override
    public Long mergeAccumulators(Iterable<Long> all) {
      long total = 0;
      for (long counts : all) {
        total += counts;
      }
      return total;
    }

    @Override
    public Long extractOutput(Long counts) {
      return counts;
    }

    @Override
    public Coder<Long> getAccumulatorCoder(CoderRegistry registry, Coder<Taken<Integer>> input) {
      return VarLongCoder.of();
    }
  }

  private static final class Collect extends DoFn<KV<Integer, WindowResult<Long>>, Void> {
    private final int query;

    Collect(int query) {
      this.query = query;
    }

    @ProcessElement
    public void process(@Element KV<Integer, WindowResult<Long>> found) {
      WindowResult<Long> match = found.getValue();
      FOUND.add(
          "%d %d %d %d %d"
              .formatted(
                  query, found.getKey(), match.startMillis(), match.endMillis(), match.value()));
    }
  }
}
