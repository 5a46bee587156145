package dev.mullion.planner;

import static dev.mullion.plan.Durations.joda;

import dev.mullion.aggregate.Aggregated;
import dev.mullion.aggregate.Compute;
import dev.mullion.aggregate.Inputs;
import dev.mullion.plan.Durations;
import dev.mullion.plan.RunningOperation;
import dev.mullion.plan.TrailingOperation;
import dev.mullion.row.Extension;
import dev.mullion.row.Key;
import dev.mullion.step.Keyed;
import dev.mullion.step.PerEventRows;
import dev.mullion.transforms.PerKey;
import dev.mullion.transforms.Running;
import dev.mullion.transforms.Trailing;
import java.time.Duration;
import java.util.List;
import org.apache.beam.sdk.values.KV;

/** Builds {@code running} and {@code trailing}, which answer each event with aggregates. */
final class PerEventTranslator {
  private PerEventTranslator() {}

  static Flow translate(StepBuilder builder, RunningOperation operation) {
    Duration ttl = operation.ttl();
    Running running = ttl == null ? Running.withoutTtl() : Running.withTtl(joda(ttl));
    if (operation.emit().immediate()) {
      running = running.immediately().withAllowedLateness(joda(operation.emit().lateness()));
    }
    Compute compute = operation.compute();
    return rows(
        builder,
        running.perKeyOverEvents(compute.<Keyed<Inputs>>combineFn(Keyed::value)),
        new PerEventRows<Aggregated>(
            new Extension(compute.names()),
            compute,
            builder.step().eventTime(),
            List.of(),
            List::of));
  }

  static Flow translate(StepBuilder builder, TrailingOperation operation) {
    Trailing trailing =
        Trailing.over(operation.ranges().values().stream().map(Durations::joda).toList());
    if (operation.excludesCurrent()) {
      trailing = trailing.excludingCurrent();
    }
    if (operation.emit().immediate()) {
      trailing = trailing.immediately().withAllowedLateness(joda(operation.emit().lateness()));
    }
    Compute compute = operation.compute();
    Extension added = new Extension(List.copyOf(operation.added().keySet()));
    return rows(
        builder,
        trailing.perKeyOverEvents(compute.<Keyed<Inputs>>combineFn(Keyed::value)),
        new PerEventRows<List<Aggregated>>(
            added,
            compute,
            builder.step().eventTime(),
            operation.ranges().values().stream().map(Duration::toMillis).toList(),
            answers -> answers));
  }

  private static <A> Flow rows(
      StepBuilder builder,
      PerKey<Key, Keyed<Inputs>, KV<Keyed<Inputs>, A>> operation,
      PerEventRows<A> rows) {
    return builder.rows(
        builder.stateful(builder.keyedInputs(rows.compute(), true), operation), rows);
  }
}
