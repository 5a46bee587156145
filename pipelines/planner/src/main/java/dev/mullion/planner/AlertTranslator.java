package dev.mullion.planner;

import static dev.mullion.plan.Durations.joda;

import dev.mullion.expr.EventTime;
import dev.mullion.expr.Expression;
import dev.mullion.plan.AlertOperation;
import dev.mullion.row.Extension;
import dev.mullion.row.Key;
import dev.mullion.step.Keyed;
import dev.mullion.transforms.Alert;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.apache.beam.sdk.coders.BooleanCoder;
import org.jspecify.annotations.Nullable;

/** Builds {@code alert}. */
final class AlertTranslator {
  private AlertTranslator() {}

  static Flow translate(StepBuilder builder, AlertOperation operation) {
    Expression when = operation.when();
    Duration resolveAfter = operation.resolveAfter();
    Alert held = Alert.after(joda(operation.hold()));
    Alert alert = resolveAfter == null ? held : held.resolvingAfter(joda(resolveAfter));
    Extension added = new Extension(List.of(AlertOperation.STATUS, AlertOperation.SINCE));
    return builder.rows(
        builder.stateful(
            builder.keyed(builder.step().key(), BooleanCoder.of(), when::test, true),
            alert.<Key, Keyed<Boolean>>perKey(Keyed::value)),
        result -> {
          Alert.Notice<Keyed<Boolean>> notice = result.value().getValue();
          return added.apply(
              notice.value().row(),
              new @Nullable Object[] {
                notice.status().name().toLowerCase(Locale.ROOT),
                EventTime.valueOf(notice.since().getMillis())
              });
        });
  }
}
