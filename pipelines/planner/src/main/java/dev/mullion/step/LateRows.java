package dev.mullion.step;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.flow.Origins;
import dev.mullion.plan.JobPlan;
import dev.mullion.row.Row;
import dev.mullion.transforms.Late;
import dev.mullion.transforms.event.Event;
import java.time.Instant;
import java.util.Locale;

/** The rows of the late streams. */
public final class LateRows {

  private LateRows() {}

  /** The report that {@code step} did not take {@code row}. */
  public static Event<Row> of(String step, Event<?> event, Late<?> late, Row row, Origins origins) {
    Row report =
        Row.of(
            JobPlan.LATE_LAYOUT,
            step,
            late.reason().name().toLowerCase(Locale.ROOT),
            Instant.ofEpochMilli(late.eventTime().getMillis()),
            Instant.ofEpochMilli(late.watermark().getMillis()),
            origins.describe(event.position()),
            row.toMap());
    // Two steps may each find one event late, and each report needs an id of its own.
    return event.withValue(report).withPosition(event.position().then(step.getBytes(UTF_8)));
  }
}
