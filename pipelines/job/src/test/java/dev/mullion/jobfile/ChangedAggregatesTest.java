package dev.mullion.jobfile;

import static org.apache.beam.sdk.util.CoderUtils.decodeFromByteArray;
import static org.apache.beam.sdk.util.CoderUtils.encodeToByteArray;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasItem;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.junit.Assert.assertThrows;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mullion.aggregate.Accumulator;
import dev.mullion.aggregate.Aggregated;
import dev.mullion.aggregate.Compute;
import dev.mullion.aggregate.Generation;
import dev.mullion.aggregate.Inputs;
import dev.mullion.job.JobException;
import dev.mullion.plan.Aggregating;
import dev.mullion.plan.JobHistory;
import dev.mullion.plan.JobPlan;
import dev.mullion.plan.ResumeReport;
import dev.mullion.plan.RunStart;
import dev.mullion.plan.SavedJob;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.transforms.KeepsValues;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderRegistry;
import org.apache.beam.sdk.transforms.Combine.CombineFn;
import org.apache.beam.sdk.util.SerializableUtils;
import org.junit.Test;

/** A step's stored bytes, read after its aggregates have changed. */
public class ChangedAggregatesTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final List<String> CALLS =
      List.of(
          "count(*)",
          "sum(x)",
          "avg(x)",
          "min(x)",
          "max(x)",
          "sum(x) FILTER (WHERE x IN (1, 2, 3))",
          "stddev(y)",
          "first(y)",
          "last(x)",
          "collect(x)",
          "median(x)",
          "percentile(x, 0.9)",
          "approx_percentile(y, 0.5)",
          "count(DISTINCT y)",
          "approx_count_distinct(x)",
          "max_by(x, y)");

  /** One run's view of the step. */
  private record Resumed(
      JobPlan plan,
      Compute compute,
      CombineFn<Event<Inputs>, Accumulator, Aggregated> fn,
      Coder<Accumulator> coder) {
    static Resumed from(SavedJob saved, String settings) throws Exception {
      JobPlan plan = RunStart.of(job(settings), saved);
      Compute compute =
          SerializableUtils.clone(((Aggregating) plan.steps().get(0).operation()).compute());
      var fn = SerializableUtils.clone(compute.<Inputs>combineFn(inputs -> inputs));
      return new Resumed(
          plan, compute, fn, fn.getAccumulatorCoder(CoderRegistry.createDefault(), null));
    }

    SavedJob saved() throws Exception {
      JobHistory history = JSON.readValue(JSON.writeValueAsBytes(plan.history()), JobHistory.class);
      return new SavedJob(0, Set.of("in"), plan.stateSettings(), history, Map.of());
    }

    SavedJob savedInFormatOne() {
      return new SavedJob(0, Set.of("in"), plan.stateSettings(), null, Map.of());
    }

    Accumulator add(Accumulator accumulator, int time, Inputs inputs) {
      return fn.addInput(accumulator, Event.onTime(inputs, time, Position.NONE));
    }

    Accumulator of(int... times) {
      Accumulator accumulator = fn.createAccumulator();
      Arrays.stream(times).forEach(time -> add(accumulator, time, compute.inputsOf(row(time))));
      return accumulator;
    }

    Accumulator takeOver(Resumed before, Accumulator stored) throws Exception {
      return decodeFromByteArray(coder, encodeToByteArray(before.coder, stored));
    }

    List<Object> results(Accumulator accumulator) {
      return Arrays.asList(compute.valuesOf(fn.extractOutput(accumulator)));
    }
  }

  /** An event in state: as a piece, as inputs that wait, or as the result of a pane. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Stored(int time, int run, byte[] piece, byte[] inputs, byte[] pane) {}

  @Test
  public void anAggregateIsRightOverTheEventsThatItHasAllSeenAndOtherwiseNull() throws Exception {
    for (int seed = 0; seed < 25; seed++) {
      Random random = new Random(seed);
      Map<String, Integer> bornIn = new HashMap<>();
      List<Stored> stored = new ArrayList<>();
      SavedJob saved = null;
      String label = null;
      for (int number = 0; number < 5; number++) {
        List<String> calls = new ArrayList<>(CALLS);
        Collections.shuffle(calls, random);
        calls.subList(4 + random.nextInt(12), calls.size()).clear();
        bornIn.keySet().retainAll(calls);
        for (String call : calls) {
          bornIn.putIfAbsent(call, number);
        }
        Resumed run = Resumed.from(saved, window(calls));
        label = number == 0 ? run.plan.steps().get(0).fingerprint().label() : label;
        assertThat(run.plan.steps().get(0).fingerprint().label(), is(label));
        store(run, number, stored, random);
        for (int from = 0; from < stored.size(); from++) {
          check("seed " + seed, run, calls, bornIn, stored.subList(from, stored.size()), random);
        }
        saved = number == 0 && seed % 2 == 0 ? run.savedInFormatOne() : run.saved();
      }
    }
  }

  /**
   * Adds two events, and writes some of the earlier pieces again, as an edit of their cell does.
   */
  private static void store(Resumed run, int number, List<Stored> stored, Random random)
      throws Exception {
    for (int i = 0; i < stored.size(); i++) {
      Stored old = stored.get(i);
      if (random.nextBoolean()) {
        byte[] again = encodeToByteArray(run.coder, decodeFromByteArray(run.coder, old.piece));
        stored.set(i, new Stored(old.time, old.run, again, old.inputs, old.pane));
      }
    }
    for (int i = 0; i < 2; i++) {
      int time = stored.size();
      stored.add(
          new Stored(
              time,
              number,
              encodeToByteArray(run.coder, run.of(time)),
              encodeToByteArray(Inputs.coder(), run.compute.inputsOf(row(time))),
              encodeToByteArray(Aggregated.coder(), run.fn.extractOutput(run.of(time)))));
    }
  }

  @SuppressWarnings("unchecked")
  private static void check(
      String seed,
      Resumed run,
      List<String> calls,
      Map<String, Integer> bornIn,
      List<Stored> range,
      Random random)
      throws Exception {
    Accumulator whole = run.fn.createAccumulator();
    List<Accumulator> pieces = new ArrayList<>();
    for (Stored event : range) {
      pieces.add(
          random.nextBoolean()
              ? decodeFromByteArray(run.coder, event.piece)
              : run.add(run.of(), event.time, decodeFromByteArray(Inputs.coder(), event.inputs)));
      run.fn.mergeAccumulators(List.of(whole, pieces.get(pieces.size() - 1)));
    }
    Stored first = range.get(0);
    // Events that all come in this run are the oracle: nothing about them is translated.
    List<Object> expected = run.results(run.of(range.stream().mapToInt(Stored::time).toArray()));
    List<Object> ofFirst = run.results(run.of(first.time));
    for (int i = 0; i < calls.size(); i++) {
      if (bornIn.get(calls.get(i)) > first.run) {
        expected.set(i, null);
        ofFirst.set(i, null);
      }
    }
    assertThat(seed, run.results(whole), is(expected));
    byte[] result = encodeToByteArray(Aggregated.coder(), run.fn.extractOutput(whole));
    assertThat(seed, valuesOf(run, result), is(expected));
    assertThat(seed, valuesOf(run, first.pane), is(ofFirst));
    if (run.fn instanceof KeepsValues<?, ?>) {
      var keeping = (KeepsValues<Accumulator, Aggregated>) run.fn;
      var tally = keeping.newTally();
      pieces.forEach(tally::add);
      Aggregated tallied = tally.extract(keeping.summarize(whole));
      assertThat(seed, Arrays.asList(run.compute.valuesOf(tallied)), is(expected));
    }
  }

  private static List<Object> valuesOf(Resumed run, byte[] result) throws Exception {
    return Arrays.asList(run.compute.valuesOf(decodeFromByteArray(Aggregated.coder(), result)));
  }

  @Test
  public void aFormulaMakesNoValueOfAnAggregateThatMissedEvents() throws Exception {
    Resumed before = Resumed.from(null, window(List.of("count(*)")));
    Resumed after =
        Resumed.from(
            before.saved(),
            window(
                List.of(
                    "coalesce(sum(x), 0)",
                    "CASE WHEN max(x) > 0 THEN 1 ELSE count(*) END",
                    "count(x)",
                    "count(*) * 2")));

    assertThat(
        after.results(after.takeOver(before, before.of(1, 2))),
        is(Arrays.asList(null, null, null, BigDecimal.valueOf(4))));
    assertThat(after.results(after.takeOver(before, before.of())).get(0), is(BigDecimal.ZERO));
  }

  @Test
  public void anAddedLagHasAValueOnceItReachesBackFarEnough() throws Exception {
    String running = "running: {ttl: never}, compute: {n: count(*)%s}";
    Resumed before = Resumed.from(null, running.formatted(""));
    Resumed after = Resumed.from(before.saved(), running.formatted(", x0: 'coalesce(lag(x), -1)'"));
    Accumulator soFar = after.takeOver(before, before.of(1));

    soFar.merge(after.of(2));
    assertThat(after.results(soFar), is(Arrays.asList(BigDecimal.valueOf(2), null)));
    soFar.merge(after.of(3));
    assertThat(after.results(soFar), contains(BigDecimal.valueOf(3), row(2).get("x")));
    assertThat(after.results(after.of(3)).get(1), is(BigDecimal.valueOf(-1)));
  }

  @Test
  public void anAddedLagCountsAnEventThatWaitedInStateAmongNewerOnes() throws Exception {
    String running = "running: {ttl: never}, compute: {n: count(*)%s}";
    Resumed before = Resumed.from(null, running.formatted(""));
    Resumed after = Resumed.from(before.saved(), running.formatted(", x0: 'coalesce(lag(x), -1)'"));
    Accumulator soFar = after.of(1, 2);

    soFar.merge(after.add(after.of(), 3, before.compute.inputsOf(row(3))));
    assertThat(after.results(soFar).get(1), is(row(2).get("x")));
    soFar = after.takeOver(after, soFar);
    soFar.merge(after.of(4));
    assertThat(after.results(soFar), is(Arrays.asList(BigDecimal.valueOf(4), null)));
    soFar.merge(after.of(5));
    assertThat(after.results(soFar).get(1), is(row(4).get("x")));
  }

  @Test
  public void anAddedAggregateIsNullInAWindowThatBeganBeforeItWhateverItsEvents() throws Exception {
    Compute first = Resumed.from(null, window(List.of("count(*)"))).compute;
    Compute written = Resumed.from(null, window(List.of("count(*)", "count(x)"))).compute;
    List<Generation> both =
        List.of(first.generation(text -> text, 0), written.generation(text -> text, 60));
    Compute compute = written.continuing(both);
    Aggregated none = compute.<Inputs>combineFn(inputs -> inputs).apply(List.of());

    assertThat(compute.valuesOf(none, null, 59), is(new Object[] {BigDecimal.ZERO, null}));
    assertThat(compute.valuesOf(none, null, 60)[1], is(BigDecimal.ZERO));
  }

  @Test
  public void formatOneIsRefusedWhereItsAggregatesCannotBeTold() throws Exception {
    String odd = "running: {ttl: never}, compute: {'a: b': count(*)%s}";
    SavedJob saved = Resumed.from(null, odd.formatted("")).savedInFormatOne();

    SavedJob later = Resumed.from(saved, odd.formatted("")).saved();
    Resumed changed = Resumed.from(later, odd.formatted(", s: sum(x)"));
    assertThat(changed.plan.history().aggregates().get("w").size(), is(2));
    assertThat(
        assertThrows(JobException.class, () -> Resumed.from(saved, odd.formatted(", s: sum(x)")))
            .getMessage(),
        containsString("Resume it once with that compute"));
  }

  @Test
  public void theReportSaysWhatChanged() throws Exception {
    String running = "running: {ttl: never}, compute: ";
    SavedJob saved =
        Resumed.from(null, "where: x > 1, " + running + "{n: count(*), s: sum(x)}").saved();
    JobPlan plan = Resumed.from(saved, "where: x>2, " + running + "{m: max(x), n: count(*)}").plan;

    assertThat(
        ResumeReport.of(plan, saved, Set.of()).stream()
            .filter(ResumeReport.Line::isChange)
            .map(ResumeReport.Line::text)
            .toList(),
        contains(
            "w: compute was {n: count(*), s: sum(x)} and is now {m: max(x), n: count(*)}",
            "w: max(x) is added and starts empty; it is null in each result that covers an event from before the checkpoint",
            "w: sum(x) is removed, and its state is dropped",
            "w: where was x > 1 and is now x > 2"));
  }

  @Test
  public void aSinkLearnsOfTheFieldsThatItsRowsNoLongerHave() throws Exception {
    String trailing = "trailing: [1m], compute: {n: count(*)%s}";
    Resumed first = Resumed.from(null, trailing.formatted(", s: sum(x)"));
    for (SavedJob saved : List.of(first.saved(), first.savedInFormatOne())) {
      Resumed second = Resumed.from(saved, trailing.formatted(""));
      Resumed third = Resumed.from(second.saved(), trailing.formatted(""));
      assertThat(
          third.plan.sinks().get(0).formerFields(), allOf(hasItem("s_1m"), not(hasItem("n_1m"))));
    }
  }

  private static Row row(int time) {
    return Row.of(
        Layout.of("x", "y"),
        new Object[] {BigDecimal.valueOf(time * 7 % 5), BigDecimal.valueOf(time * 3 % 4)});
  }

  private static String window(List<String> formulas) {
    return formulas.stream()
        .map(formula -> "f%d: '%s'".formatted(formulas.indexOf(formula), formula))
        .collect(Collectors.joining(", ", "window: {type: fixed, size: 1m}, compute: {", "}"));
  }

  private static JobPlan job(String settings) {
    return Plans.of(
        """
        sources: {in: {file: in.jsonl, time: ts}}
        steps: {w: {from: in, %s}}
        sinks: [{from: w, file: out.jsonl}]
        """
            .formatted(settings));
  }
}
