package dev.mullion.jobtest;

import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.job.Spelling;
import dev.mullion.jobfile.JobFile;
import dev.mullion.jobfile.JobReader;
import dev.mullion.plan.JobPlan;
import dev.mullion.plan.Step;
import dev.mullion.planner.Flow;
import dev.mullion.planner.JobPipeline;
import dev.mullion.run.Listeners;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.PipelineOptionsFactory;

/**
 * One test: moves, each with the rows that it must bring out.
 *
 * <p>A stream that the test names anywhere is watched throughout, so a row that comes too early
 * fails as surely as one that comes late. Late and rejected rows are always watched.
 */
final class Scenario {
  private record Move(Setting action, Map<String, List<ExpectedRow>> expected) {}

  private final String name;
  private final Script script;
  private final JobPlan plan;
  private final List<Move> moves = new ArrayList<>();
  private final Set<String> watched = new LinkedHashSet<>();

  /** Reads the test, and refuses every mistake in it. */
  Scenario(Path file, JobFile job, Setting test) {
    name = file + ": " + test.name();
    script = new Script(job);
    plan = JobReader.withoutSinks(job, script::standIn).checkedPlan(List.of());
    script.begin(plan);
    if (!test.isList()) {
      throw test.error("a test is a list of moves, such as - send: [...]");
    }
    test.list().forEach(move -> moves.add(readMove(move.settings())));
    if (watched.isEmpty()) {
      throw test.error("this test expects nothing; add expect: {STEP: [ROWS]} to a move");
    }
    watched.add(JobPlan.REJECTED);
    if (!watched.contains(JobPlan.LATE)) {
      plan.steps().stream()
          .filter(Step::isStateful)
          .forEach(step -> watched.add(JobPlan.lateOf(step.name())));
    }
  }

  String name() {
    return name;
  }

  /** Runs the test, once. Returns the lines of its differences, or none if it passed. */
  List<String> run() {
    RowsByMove rows = new RowsByMove();
    try (Listeners listeners = new Listeners()) {
      // These checks are for a pipeline's code, and would encode every row at every stage.
      Pipeline pipeline =
          Pipeline.create(
              PipelineOptionsFactory.fromArgs(
                      "--enforceImmutability=false", "--enforceEncodability=false")
                  .create());
      listeners.add("test.moves", pipeline.apply("test.script", script.finish()), rows::begin);
      JobPipeline job = new JobPipeline(plan, pipeline);
      for (String stream : watched) {
        Flow flow = job.stream(stream);
        String name = "test.watch." + stream;
        if (flow.isRevised()) {
          listeners.add(name, flow.panes().batches(), batch -> rows.addPanes(stream, batch));
        } else {
          listeners.add(name, flow.finals().batches(), batch -> rows.addRows(stream, batch));
        }
      }
      pipeline.run().waitUntilFinish();
      return differences(rows);
    }
  }

  private List<String> differences(RowsByMove rows) {
    List<String> lines = new ArrayList<>();
    for (int index = 0; index < moves.size(); index++) {
      Move move = moves.get(index);
      for (String stream : watched) {
        List<String> differences =
            Comparison.differences(
                move.expected.getOrDefault(stream, List.of()), rows.of(index, stream), plan.zone());
        if (!differences.isEmpty()) {
          lines.add(
              "%s: after this %s, %s differs (- expected, + came):"
                  .formatted(move.action.location(), move.action.name(), stream));
          differences.forEach(line -> lines.add("  " + line));
        }
      }
    }
    return lines;
  }

  private Move readMove(Settings move) {
    move.sharing("expect").only(Script.ACTIONS);
    List<String> actions = Script.ACTIONS.stream().filter(move::has).toList();
    if (actions.size() != 1) {
      throw move.error(
          "a move has exactly one of "
              + String.join(", ", Script.ACTIONS)
              + ", and may have expect beside it");
    }
    Setting action = move.require(actions.get(0));
    script.add(action);

    Map<String, List<ExpectedRow>> expected = new LinkedHashMap<>();
    move.find("expect")
        .ifPresent(
            expect ->
                expect
                    .settings()
                    .entries()
                    .forEach((stream, rows) -> expected.put(stream, readRows(rows))));
    watched.addAll(expected.keySet());
    return new Move(action, expected);
  }

  private List<ExpectedRow> readRows(Setting rows) {
    Set<String> streams = plan.streamNames();
    if (!streams.contains(rows.name())) {
      throw rows.error(
          "\""
              + rows.name()
              + "\" is not a step or a stream; "
              + Spelling.suggest(rows.name(), streams));
    }
    return rows.list().stream().map(row -> new ExpectedRow(row, plan.zone())).toList();
  }
}
