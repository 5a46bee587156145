package dev.mullion.planner;

import static dev.mullion.plan.Durations.joda;

import dev.mullion.expr.Expression;
import dev.mullion.plan.AlertOperation;
import dev.mullion.plan.DedupeOperation;
import dev.mullion.plan.JoinOperation;
import dev.mullion.plan.LookupOperation;
import dev.mullion.plan.MatchOperation;
import dev.mullion.plan.RunningOperation;
import dev.mullion.plan.SilenceOperation;
import dev.mullion.plan.Step;
import dev.mullion.plan.StepOperation;
import dev.mullion.plan.TopOperation;
import dev.mullion.plan.TrailingOperation;
import dev.mullion.plan.UnansweredOperation;
import dev.mullion.plan.WindowOperation;
import dev.mullion.row.Extension;
import dev.mullion.row.Key;
import dev.mullion.row.KeyFields;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.step.Keyed;
import dev.mullion.step.OutputMode;
import dev.mullion.step.SilenceRows;
import dev.mullion.step.TableJoiner;
import dev.mullion.transforms.Dedupe;
import dev.mullion.transforms.Timeout;
import dev.mullion.transforms.event.EventStream;
import dev.mullion.transforms.lookup.Lookup;
import dev.mullion.transforms.lookup.PackedTable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.beam.sdk.coders.BooleanCoder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.values.KV;

/** Chooses what builds each kind of step, and builds the smallest kinds itself. */
final class StepTranslator {
  private StepTranslator() {}

  static Flow translate(StepBuilder builder) {
    StepOperation operation = builder.step().operation();
    if (operation instanceof WindowOperation window) {
      return WindowTranslator.translate(builder, window);
    } else if (operation instanceof TrailingOperation trailing) {
      return PerEventTranslator.translate(builder, trailing);
    } else if (operation instanceof RunningOperation running) {
      return PerEventTranslator.translate(builder, running);
    } else if (operation instanceof TopOperation top) {
      return TopTranslator.translate(builder, top);
    } else if (operation instanceof JoinOperation join) {
      return JoinTranslator.translate(builder, join);
    } else if (operation instanceof MatchOperation match) {
      return MatchTranslator.translate(builder, match);
    } else if (operation instanceof AlertOperation alert) {
      return AlertTranslator.translate(builder, alert);
    } else if (operation instanceof DedupeOperation dedupe) {
      return dedupe(builder, dedupe);
    } else if (operation instanceof SilenceOperation silence) {
      return silences(builder, silence);
    } else if (operation instanceof UnansweredOperation unanswered) {
      return unanswered(builder, unanswered);
    } else if (operation instanceof LookupOperation lookup) {
      return lookup(builder, lookup);
    } else if (operation instanceof StepOperation.Stateful) {
      throw new IllegalArgumentException("nothing builds " + operation);
    }
    return builder.stateless(null);
  }

  private static Flow dedupe(StepBuilder builder, DedupeOperation dedupe) {
    return builder.rows(
        builder.stateful(
            builder.keyedRows(),
            Dedupe.within(joda(dedupe.within())).<Key, Keyed<Boolean>>perKey()),
        kept -> kept.value().getValue().row());
  }

  private static Flow silences(StepBuilder builder, SilenceOperation silence) {
    Step step = builder.step();
    KeyFields key = step.key().fields();
    return builder.rows(
        builder.stateful(
            builder.keyed(step.key(), VarLongCoder.of(), key::kindsOf, false),
            Timeout.after(joda(silence.after())).<Key, Keyed<Long>>perKey()),
        new SilenceRows(step.name(), Layout.of(step.schema().names())));
  }

  private static Flow unanswered(StepBuilder builder, UnansweredOperation unanswered) {
    Expression start = unanswered.start();
    Expression end = unanswered.end();
    Extension timedOutAt = new Extension(List.of(UnansweredOperation.TIMED_OUT_AT));
    return builder.rows(
        builder.stateful(
            builder.keyed(
                builder.step().key(),
                KvCoder.of(BooleanCoder.of(), BooleanCoder.of()),
                row -> KV.of(start.test(row), end.test(row)),
                true),
            Timeout.after(joda(unanswered.after()))
                .<Key, Keyed<KV<Boolean, Boolean>>>perKey(
                    keyed -> keyed.value().getKey(), keyed -> keyed.value().getValue())),
        result ->
            timedOutAt.apply(
                result.value().getValue().row(),
                new Object[] {Instant.ofEpochMilli(result.time())}));
  }

  private static Flow lookup(StepBuilder builder, LookupOperation operation) {
    Step step = builder.step();
    LookupOperation.Loader loader = operation.loader();
    KeyFields by = operation.tableKey().fields().byValue();
    PackedTable<Key, Row> rows = loader.load(by);
    Lookup<Key, Row> loaded =
        Lookup.in(rows, rows.keyCoder(), rows.rowCoder()).withMetricsNamespace(step.name());
    Duration refresh = operation.refresh();
    Lookup<Key, Row> lookup =
        refresh == null ? loaded : loaded.withRefresh(joda(refresh), () -> loader.load(by));
    return builder.stateless(
        new StepBuilder.Sequel() {
          @Override
          public <V> EventStream<V> apply(
              String name, EventStream<V> input, OutputMode<V> mode, boolean counts) {
            TableJoiner<V> joiner = TableJoiner.of(step, operation, mode, counts);
            return input.apply(name + ".lookup", lookup.batched(joiner, mode.coder()));
          }
        });
  }
}
