package dev.mullion.aggregate;

import static dev.mullion.column.ColumnCondition.TRUE;
import static dev.mullion.column.ColumnCondition.UNSURE;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.time.ZoneOffset.UTC;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.greaterThan;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;

import dev.mullion.column.BatchBuilder;
import dev.mullion.column.ColumnBatch;
import dev.mullion.column.ColumnCondition;
import dev.mullion.column.Dictionary;
import dev.mullion.expr.Expression;
import dev.mullion.expr.FieldTypes;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.row.RowCoder;
import dev.mullion.row.TextMark;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.beam.sdk.util.CoderUtils;
import org.junit.Test;

/** Whatever a column is sure of is what the row gives, on usual and on odd values. */
public class ColumnsTest {
  private static final List<Layout> LAYOUTS =
      List.of(Layout.of("x", "y", "a.b"), Layout.of("Y", "X", "a"), Layout.of("y", "z", "w"));
  private static final String[] TEXTS =
      ("1|2|2.0|2.50|-3|0|-0|007|1.250|1,250|1,5|.5|5.|-|.|1.2.3|1e3|+4| 6|NA||true|ok|okay then, and more|"
              + "999999999999999999|99999999999999999.9|0.00000000000000001|9999999999999999999|2024-03-01")
          .split("\\|");

  private record Sample(ColumnBatch batch, List<Row> rows) {}

  private static Sample sample(Random random, BatchBuilder out) {
    List<Row> rows = new ArrayList<>();
    for (int line = 0; line < 400; line++) {
      Layout layout = LAYOUTS.get(random.nextInt(5) < 3 ? 0 : random.nextInt(3));
      out.begin(layout);
      Object[] values = new Object[layout.size()];
      Arrays.setAll(values, i -> addValue(random, out));
      Row row = Row.of(layout, values);
      if (random.nextInt(20) == 0) {
        out.begin(row);
      }
      if (random.nextInt(20) > 0) {
        out.setTime(line / 4, 0);
        out.add(Position.of(0, line), 0);
        rows.add(row);
      }
    }
    return new Sample(out.build(), rows);
  }

  private static Object addValue(Random random, BatchBuilder out) {
    switch (random.nextInt(24)) {
      case 0 -> {
        out.none();
        return null;
      }
      case 1 -> {
        out.truth(true);
        return true;
      }
      case 2 -> {
        out.time(-1_500_000_001L);
        return Instant.parse("1969-12-31T23:59:58.499999999Z");
      }
      case 3 -> {
        Map<String, Object> object = Map.of("b", BigDecimal.valueOf(random.nextInt(4)));
        out.value(object);
        return object;
      }
      case 4, 5, 6, 7, 8, 9, 10 -> {
        long digits = random.nextInt(8) == 0 ? random.nextLong() : random.nextInt(50) - 10;
        int scale = random.nextInt(8) == 0 ? random.nextInt(22) - 1 : random.nextInt(3);
        out.decimal(digits, scale);
        return BigDecimal.valueOf(digits, scale);
      }
      default -> {
        String text = TEXTS[random.nextInt(random.nextBoolean() ? 5 : TEXTS.length)];
        TextMark mark =
            TextMark.values()[
                random.nextInt(4) == 0 ? random.nextInt(TextMark.values().length) : 0];
        out.ascii(("#" + text).getBytes(US_ASCII), 1, text.length(), mark);
        return mark.text(text);
      }
    }
  }

  @Test
  public void aBatchGivesAndEncodesItsRows() throws Exception {
    BatchBuilder out = new BatchBuilder();
    for (int seed = 0; seed < 5; seed++) {
      Sample sample = sample(new Random(seed), out);
      for (int i = 0; i < sample.rows.size(); i++) {
        var bytes = new ByteArrayOutputStream();
        sample.batch.encodeRow(i, bytes);
        assertArrayEquals(
            CoderUtils.encodeToByteArray(RowCoder.of(), sample.rows.get(i)), bytes.toByteArray());
      }
      assertEquals(sample.rows, sample.batch.stream().map(Event::value).toList());
    }
  }

  @Test
  public void conditionsAgreeWithRows() {
    for (String text :
        List.of(
            "x > 2",
            "2.5 <= x",
            "x = 2",
            "x <> 2.00",
            "x = y",
            "x < y",
            "x * y - 1.5 >= y + x",
            "x BETWEEN 1 AND 2.5",
            "x NOT BETWEEN 1 AND y",
            "a.b > 1",
            "x IS NULL OR NOT (y > 1)",
            "x = 'ok' OR y IN (1, 2) OR a.b IS NOT NULL",
            "x <> 'ok' AND x > 0 AND y > 1",
            "x / 2 > 1",
            "lower(x) LIKE 'ok%'")) {
      Expression expression = Expression.compile(text, UTC, FieldTypes.UNKNOWN);
      ColumnCondition condition = ColumnCondition.of(expression);
      int sure = 0;
      for (int seed = 0; seed < 10; seed++) {
        Sample sample = sample(new Random(seed), new BatchBuilder());
        byte[] truths = condition.evaluate(sample.batch);
        for (int i = 0; i < truths.length; i++) {
          if (truths[i] != UNSURE) {
            sure++;
            assertEquals(
                text + " of " + sample.rows.get(i),
                expression.truth(sample.rows.get(i)),
                truths[i] == ColumnCondition.NULL ? null : truths[i] == TRUE);
          }
        }
      }
      assertThat(text, sure, greaterThan(1_000));
    }
  }

  @Test
  public void aggregatesAgreeWithRows() throws Exception {
    List<String> formulas = new ArrayList<>(List.of(Run.EXACT));
    formulas.addAll(
        List.of(
            "sum(x * y + 0.25)",
            "max(x - y)",
            "count(*) FILTER (WHERE y > 1)",
            "sum(x) FILTER (WHERE y = '2')",
            "max_by(y, x + 0)",
            "approx_percentile(x, 0.5)",
            "count(a.b)"));
    for (String formula : formulas) {
      Run run = new Run(formula);
      InputReader reader = run.compute.inputReader();
      int sure = 0;
      for (int seed = 0; seed < 5; seed++) {
        Sample sample = sample(new Random(seed), new BatchBuilder());
        byte[] kept = ColumnCondition.of(null).evaluate(sample.batch);
        InputColumns columns = reader.read(sample.batch, kept);
        Accumulator byColumn = run.fn.createAccumulator();
        Accumulator byRow = run.fn.createAccumulator();
        for (int i = 0; i < kept.length; i++) {
          if (kept[i] == TRUE) {
            sure++;
            Inputs ofRow = run.compute.inputsOf(sample.rows.get(i));
            assertEquals(formula, ofRow, CoderUtils.clone(Inputs.coder(), columns.of(i, 0)));
            run.fn.addInput(byColumn, sample.batch.event(i, columns.of(i, 0)));
            run.fn.addInput(byRow, sample.batch.event(i, ofRow));
          }
        }
        assertEquals(formula, run.fn.extractOutput(byRow), run.fn.extractOutput(byColumn));
      }
      assertThat(formula, sure, greaterThan(500));
    }
  }

  @Test
  public void aDictionaryAsksOnceForEachValueAndOutlivesItsLimit() {
    int[] calls = {0};
    Dictionary dictionary =
        new Dictionary(
            List.of("x"),
            row -> {
              calls[0]++;
              return row.get(0);
            });
    lookUpAll(dictionary, 50_000, 1_000);
    assertEquals(1_000, calls[0]);
    lookUpAll(dictionary, 200_000, 200_000);
  }

  private static void lookUpAll(Dictionary dictionary, int records, int distinct) {
    BatchBuilder out = new BatchBuilder();
    Layout layout = Layout.of("x");
    Object[] keys = new Object[records];
    for (int i = 0; i < records; i++) {
      keys[i] = "key-" + i % distinct;
      byte[] bytes = ((String) keys[i]).getBytes(US_ASCII);
      out.begin(layout);
      out.ascii(bytes, 0, bytes.length);
      out.add(Position.NONE, 0);
    }
    ColumnBatch batch = out.build();
    assertArrayEquals(keys, dictionary.lookUp(batch, ColumnCondition.of(null).evaluate(batch)));
  }
}
