package dev.mullion.planner;

import dev.mullion.aggregate.Compute;
import dev.mullion.aggregate.Inputs;
import dev.mullion.expr.EventTime;
import dev.mullion.expr.Expression;
import dev.mullion.flow.MapBatches;
import dev.mullion.flow.Origins;
import dev.mullion.plan.JobPlan;
import dev.mullion.plan.Step;
import dev.mullion.plan.StepKey;
import dev.mullion.planner.StageFn.Role;
import dev.mullion.row.Key;
import dev.mullion.row.Rejected;
import dev.mullion.row.Row;
import dev.mullion.row.RowCoder;
import dev.mullion.sink.Result;
import dev.mullion.step.ColumnKeying;
import dev.mullion.step.Keyed;
import dev.mullion.step.KeyingStage;
import dev.mullion.step.LateRows;
import dev.mullion.step.OutputMode;
import dev.mullion.step.ResultRows;
import dev.mullion.step.ResultStage;
import dev.mullion.step.RowMapper;
import dev.mullion.step.Stage;
import dev.mullion.step.StatelessStage;
import dev.mullion.transforms.BatchResults;
import dev.mullion.transforms.Late;
import dev.mullion.transforms.PerKey;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventStream;
import dev.mullion.transforms.event.Timing;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.beam.sdk.coders.BooleanCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.TupleTagList;
import org.jspecify.annotations.Nullable;

/**
 * Adds one step's transforms to the pipeline, and does for every kind of step what they share:
 * {@code from}, {@code where}, {@code clock}, {@code having}, the counts, and the late and rejected
 * rows.
 *
 * <p>A stateless step is one {@link Stage}. A stateful one is a stage that keys its rows, the
 * library's transform, and a stage that makes rows of the results.
 */
final class StepBuilder {
  /** More work for a stateless step, after its stage, in either mode of a flow. */
  interface Sequel {
    /** Takes whether this is the mode that does the step's counting. */
    <V> EventStream<V> apply(String name, EventStream<V> rows, OutputMode<V> mode, boolean counts);
  }

  private final Step step;
  private final JobPipeline job;
  private final Flow input;

  StepBuilder(Step step, JobPipeline job) {
    this.step = step;
    this.job = job;
    this.input = UnionTranslator.inputOf(job.plan(), step, job::stream);
  }

  Step step() {
    return step;
  }

  JobPlan plan() {
    return job.plan();
  }

  Origins origins() {
    return job.origins();
  }

  /** The rows of the step's {@code from}. */
  Flow input() {
    return input;
  }

  /** The rows of a source, or of an earlier step. */
  Flow flowOf(String name) {
    return job.stream(name);
  }

  Flow stateless(@Nullable Sequel sequel) {
    Function<Role, EventStream<Row>> finals =
        role -> stateless(input.finals(), OutputMode.finals(), role, sequel);
    if (!input.isRevised()) {
      return Flow.of(finals.apply(Role.WHOLE));
    }
    return bothModes(
        Role.WHOLE, finals, role -> stateless(input.panes(), OutputMode.panes(), role, sequel));
  }

  private <V> EventStream<V> stateless(
      EventStream<V> events, OutputMode<V> mode, Role role, @Nullable Sequel sequel) {
    String name = step.name() + "." + mode.name();
    EventStream<V> timed =
        step.inProcessingTime() ? ProcessingTime.restamp(name + ".clock", events) : events;
    var stage = new StatelessStage<>(mode, step.where(), RowMapper.of(step), step.eventTime());
    EventStream<V> rows = stage(name, timed, role, stage, mode.coder());
    return sequel == null ? rows : sequel.apply(name, rows, mode, role != Role.TWIN);
  }

  /** Builds at once the mode that counts and rejects, and the other only if it is asked for. */
  Flow bothModes(
      Role role,
      Function<Role, EventStream<Row>> finals,
      Function<Role, EventStream<Result>> panes) {
    if (job.isReadAsPanes(step)) {
      EventStream<Result> counted = panes.apply(role);
      return Flow.revised(() -> finals.apply(Role.TWIN), () -> counted);
    }
    EventStream<Row> counted = finals.apply(role);
    return Flow.revised(() -> counted, () -> panes.apply(Role.TWIN));
  }

  /**
   * The final rows of {@code from} that {@code where} keeps, keyed.
   *
   * @param needsRow whether the results are made from the rows themselves
   */
  <T> EventStream<Keyed<T>> keyed(
      StepKey key, Coder<T> coder, SerializableFunction<Row, T> valueOf, boolean needsRow) {
    return keyed("input", input.finals(), keying(key, valueOf, needsRow), coder);
  }

  /** The same by the step's key, with what the aggregates of {@code compute} need of each row. */
  EventStream<Keyed<Inputs>> keyedInputs(Compute compute, boolean needsRow) {
    KeyingStage<Inputs> stage = keying(step.key(), compute::inputsOf, needsRow);
    var columns = ColumnKeying.ofInputs(step.where(), step.key(), compute);
    return keyed("input", input.finals(), stage.with(columns), Inputs.coder());
  }

  /** The same by the step's key, for an operation that needs only the rows themselves. */
  EventStream<Keyed<Boolean>> keyedRows() {
    KeyingStage<Boolean> stage = keying(step.key(), row -> true, true);
    var columns = ColumnKeying.ofRows(step.where(), step.key());
    return keyed("input", input.finals(), stage.with(columns), BooleanCoder.of());
  }

  private <T> KeyingStage<T> keying(
      StepKey key, SerializableFunction<Row, T> valueOf, boolean needsRow) {
    Expression where = step.where();
    boolean keepsRow = needsRow || !step.input().isBatch();
    return new KeyingStage<>(
        row -> where == null || where.test(row), key.fields(), valueOf, keepsRow);
  }

  /** {@code rows}, keyed by {@code stage} in a transform that {@code part} names. */
  <T> EventStream<Keyed<T>> keyed(
      String part, EventStream<Row> rows, KeyingStage<T> stage, Coder<T> coder) {
    String name = step.name() + "." + part;
    EventStream<Row> timed =
        step.inProcessingTime() && rows.timing().kind() == Timing.Kind.BATCH
            ? ProcessingTime.restamp(name + ".clock", rows)
            : rows;
    boolean asWritten = plan().history().stepsKeyedAsWritten().contains(step.name());
    KeyingStage<T> keying = (asWritten ? stage : stage.byValue()).seeing(step.eventTime());
    return stage(name, timed, Role.INPUT, keying, Keyed.coder(coder));
  }

  /** Applies the library's transform, and reports its late events. */
  <T, O> BatchResults<Key, Keyed<T>, O> stateful(
      EventStream<Keyed<T>> events, PerKey<Key, Keyed<T>, O> operation) {
    return stateful(events, keyed -> keyed, operation);
  }

  /** The same, for values that each hold a keyed row. */
  <V, O> BatchResults<Key, V, O> stateful(
      EventStream<V> events,
      SerializableFunction<V, Keyed<?>> keyedOf,
      PerKey<Key, V, O> operation) {
    String name = step.name();
    String label = plan().redactor().redact(step.fingerprint().label());
    PerKey<Key, V, O> named = operation.withMetricsNamespace(name).withStateLabel(label);
    if (step.inProcessingTime() && events.timing().kind() != Timing.Kind.BATCH) {
      named = named.inProcessingTime();
    }
    // A runner that asks for shards holds one at a time in memory, so a job may only add to them.
    OptionalInt shards = IntStream.concat(job.shards().stream(), plan().shards().stream()).max();
    if (shards.isPresent()) {
      named = named.withShards(shards.getAsInt());
    }
    boolean holds = job.holdsForBeam(step, events.timing());
    BatchResults<Key, V, O> results =
        events.apply(name, named.batched(value -> keyedOf.apply(value).key(), Key.coder(), holds));

    Origins origins = origins();
    MapBatches<KV<Key, Late<V>>, Row> toRows =
        MapBatches.eachInto(
            RowCoder.of(),
            event -> {
              Late<V> late = event.value().getValue();
              return LateRows.of(name, event, late, keyedOf.apply(late.value()).row(), origins);
            });
    job.sideStreams().addLate(name, results.late().apply(name + ".late", toRows));
    return results;
  }

  /** The rows of results that come once each. */
  <O> Flow rows(BatchResults<Key, ?, O> results, ResultRows<O> rows) {
    return Flow.of(rows(results.finals(), OutputMode.finals(), Role.RESULTS, rows));
  }

  /** The rows of results that may come in several panes. */
  <O> Flow revisedRows(BatchResults<Key, ?, O> results, ResultRows<O> rows) {
    return bothModes(
        Role.RESULTS,
        role -> rows(results.finals(), OutputMode.finals(), role, rows),
        role -> rows(results.panes(), OutputMode.panes(), role, rows));
  }

  /** The rows of {@code results} that {@code having} keeps. */
  <O, V> EventStream<V> rows(
      EventStream<KV<Key, O>> results, OutputMode<V> mode, Role role, ResultRows<O> rows) {
    String name = step.name() + "." + mode.name();
    EventStream<V> all = stage(name, results, role, new ResultStage<>(mode, rows), mode.coder());
    Expression having = step.having();
    if (having == null) {
      return all;
    }
    var filter = new StatelessStage<>(mode, having, RowMapper.UNCHANGED, EventTime.of(having));
    return stage(name + ".having", all, role, filter, mode.coder());
  }

  <I, O> EventStream<O> stage(
      String name, EventStream<I> events, Role role, Stage<I, O> stage, Coder<O> coder) {
    TupleTag<List<Event<O>>> main = new TupleTag<>("main");
    StageFn<I, O> fn = new StageFn<>(step.name(), role, stage, origins(), plan().zone());
    PCollectionTuple outputs =
        events
            .batches()
            .apply(name, ParDo.of(fn).withOutputTags(main, TupleTagList.of(StageFn.REJECTED)));
    var rejected = outputs.get(StageFn.REJECTED).setCoder(Rejected.coder());
    EventStream<O> rows = EventStream.of(outputs.get(main), coder, events.timing());
    if (role != Role.TWIN) {
      job.sideStreams().addRejected(name, rejected);
    }
    return rows;
  }
}
