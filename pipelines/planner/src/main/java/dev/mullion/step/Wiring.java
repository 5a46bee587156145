package dev.mullion.step;

import dev.mullion.aggregate.Compute;
import dev.mullion.expr.Expression;
import dev.mullion.flow.Flow;
import dev.mullion.flow.Form;
import dev.mullion.flow.MapBatches;
import dev.mullion.flow.Origins;
import dev.mullion.row.Key;
import dev.mullion.row.KeyFields;
import dev.mullion.row.Rejected;
import dev.mullion.row.Row;
import dev.mullion.row.RowCoder;
import dev.mullion.sink.Result;
import dev.mullion.step.StageFn.Role;
import dev.mullion.transforms.BatchResults;
import dev.mullion.transforms.Late;
import dev.mullion.transforms.PerKey;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventStream;
import dev.mullion.transforms.event.Timing;
import java.util.List;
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
 * {@code where}, {@code clock}, the counts, and the late and rejected rows.
 *
 * <p>A stateless step is one {@link Stage}. A stateful one is a stage that keys its rows, the
 * library's transform, and a stage that makes rows of the results.
 */
final class Wiring {
  /** More work for a stateless step, after its stage, on either form of a flow. */
  interface Sequel {
    <V> EventStream<V> apply(String name, EventStream<V> rows, Form<V> form);
  }

  /** Builds one form of a flow. */
  private interface FormBuilder<V> {
    EventStream<V> build(Role role);
  }

  private final StepSettings step;
  private final @Nullable Expression where;
  private final Assembly assembly;

  Wiring(StepSettings step, @Nullable Expression where, Assembly assembly) {
    this.step = step;
    this.where = where;
    this.assembly = assembly;
  }

  Origins origins() {
    return assembly.origins();
  }

  Flow stateless(RowMapper mapper) {
    return stateless(mapper, null);
  }

  Flow stateless(RowMapper mapper, @Nullable Sequel sequel) {
    Flow input = assembly.flowOf(step.inputs().get(0));
    FormBuilder<Row> finals =
        role -> stateless(input.finals(), Form.finals(), role, mapper, sequel);
    if (!input.isRevised()) {
      return Flow.of(finals.build(Role.WHOLE));
    }
    return bothForms(
        Role.WHOLE, finals, role -> stateless(input.panes(), Form.panes(), role, mapper, sequel));
  }

  private <V> EventStream<V> stateless(
      EventStream<V> input, Form<V> form, Role role, RowMapper mapper, @Nullable Sequel sequel) {
    String name = step.name() + "." + form.name();
    EventStream<V> timed =
        step.isInProcessingTime() ? ProcessingTime.restamp(name + ".clock", input) : input;
    EventStream<V> rows =
        stage(
            name,
            timed,
            role,
            new StatelessStage<>(form, where, checkingKey(mapper), step.eventTime()),
            form.coder());
    return sequel == null ? rows : sequel.apply(name, rows, form);
  }

  /** A sequel cannot reject a row, so one whose key cannot be computed is rejected before it. */
  private RowMapper checkingKey(RowMapper mapper) {
    if (step.keySetting().formulas() == null) {
      return mapper;
    }
    KeyFields key = step.key();
    return row -> {
      key.keyOf(row);
      return mapper.map(row);
    };
  }

  /** Builds at once the form that counts and rejects, and the other only if it is asked for. */
  private Flow bothForms(Role role, FormBuilder<Row> finals, FormBuilder<Result> panes) {
    if (assembly.readsPanesOf(step.name())) {
      EventStream<Result> counted = panes.build(role);
      return Flow.revised(() -> finals.build(Role.TWIN), () -> counted);
    }
    EventStream<Row> counted = finals.build(role);
    return Flow.revised(() -> counted, () -> panes.build(Role.TWIN));
  }

  /**
   * The final rows of {@code from} that {@code where} keeps, keyed.
   *
   * @param needsRow whether the results are made from the rows themselves
   */
  <T> EventStream<Keyed<T>> keyed(
      KeyFields key, Coder<T> coder, SerializableFunction<Row, T> valueOf, boolean needsRow) {
    Expression condition = where;
    boolean keepsRow = needsRow || !step.input().isBatch();
    return keyed(
        "input",
        step.inputs().get(0),
        new KeyingStage<>(row -> condition == null || condition.test(row), key, valueOf, keepsRow),
        coder);
  }

  /** The same, for an operation that needs only the rows themselves. */
  EventStream<Keyed<Boolean>> keyedRows(KeyFields key) {
    return keyed(key, BooleanCoder.of(), row -> true, true);
  }

  /** The final rows of the source or step {@code input}, keyed by {@code stage}. */
  <T> EventStream<Keyed<T>> keyed(String part, String input, KeyingStage<T> stage, Coder<T> coder) {
    String name = step.name() + "." + part;
    EventStream<Row> rows = assembly.flowOf(input).finals();
    if (step.isInProcessingTime() && rows.timing().kind() == Timing.Kind.BATCH) {
      rows = ProcessingTime.restamp(name + ".clock", rows);
    }
    KeyingStage<T> keying = assembly.isKeyedAsWritten(step.name()) ? stage : stage.byValue();
    return stage(name, rows, Role.INPUT, keying.seeing(step.eventTime()), Keyed.coder(coder));
  }

  /**
   * Applies the library's transform, and reports its late events.
   *
   * @param label what the state means, beyond what the library knows of it
   */
  <V, O> BatchResults<Key, V, O> stateful(
      EventStream<V> input,
      SerializableFunction<V, Keyed<?>> keyedOf,
      PerKey<Key, V, O> operation,
      String label) {
    String name = step.name();
    PerKey<Key, V, O> named =
        operation.withMetricsNamespace(name).withStateLabel(assembly.redactor().redact(label));
    if (step.isInProcessingTime() && input.timing().kind() != Timing.Kind.BATCH) {
      named = named.inProcessingTime();
    }
    BatchResults<Key, V, O> results =
        input.apply(name, named.batched(value -> keyedOf.apply(value).key(), Key.coder()));

    Origins origins = origins();
    MapBatches<KV<Key, Late<V>>, Row> toRows =
        MapBatches.eachInto(
            RowCoder.of(),
            event -> {
              Late<V> late = event.value().getValue();
              return LateRows.of(name, event, late, keyedOf.apply(late.value()).row(), origins);
            });
    assembly.late(name, results.late().apply(name + ".late", toRows));
    return results;
  }

  /** A state label. Restored state holds it, so its form is fixed. */
  static String label(KeyFields key) {
    return "key " + key.names();
  }

  static String label(KeyFields key, Compute compute) {
    return label(key) + ", " + compute.stateLabel();
  }

  /** The rows of results that come once each. */
  <O> Flow rows(BatchResults<Key, ?, O> results, ResultRows<O> rows) {
    return Flow.of(rows(results.finals(), Form.finals(), Role.RESULTS, rows));
  }

  /** The rows of results that may come in several panes. */
  <O> Flow revisedRows(BatchResults<Key, ?, O> results, ResultRows<O> rows) {
    return bothForms(
        Role.RESULTS,
        role -> rows(results.finals(), Form.finals(), role, rows),
        role -> rows(results.panes(), Form.panes(), role, rows));
  }

  private <O, V> EventStream<V> rows(
      EventStream<KV<Key, O>> results, Form<V> form, Role role, ResultRows<O> rows) {
    return stage(
        step.name() + "." + form.name(),
        results,
        role,
        new ResultStage<>(form, rows),
        form.coder());
  }

  private <I, O> EventStream<O> stage(
      String name, EventStream<I> input, Role role, Stage<I, O> stage, Coder<O> coder) {
    TupleTag<List<Event<O>>> main = new TupleTag<>("main");
    StageFn<I, O> fn = new StageFn<>(step.name(), role, stage, origins(), step.zone());
    PCollectionTuple outputs =
        input
            .batches()
            .apply(name, ParDo.of(fn).withOutputTags(main, TupleTagList.of(StageFn.REJECTED)));
    var rejected = outputs.get(StageFn.REJECTED).setCoder(Rejected.coder());
    EventStream<O> rows = EventStream.of(outputs.get(main), coder, input.timing());
    if (role != Role.TWIN) {
      assembly.rejected(name, rejected);
    }
    return rows;
  }
}
