package dev.mullion.step;

import dev.mullion.aggregate.Compute;
import dev.mullion.flow.Explanation;
import dev.mullion.flow.Explanation.Topic;
import dev.mullion.flow.Shape;
import dev.mullion.job.Span;
import dev.mullion.row.KeyFields;
import dev.mullion.row.Layout;
import dev.mullion.transforms.event.Timing;
import java.time.Duration;
import java.util.List;

/** The phrases that several kinds of step use to explain themselves. */
final class Words {
  private Words() {}

  /** {@code a, b and c}. */
  static String list(List<String> items) {
    int last = items.size() - 1;
    return last < 1
        ? String.join("", items)
        : String.join(", ", items.subList(0, last)) + " and " + items.get(last);
  }

  static String length(Duration length) {
    return Span.format(length);
  }

  /** {@code for each user}, or {@code for all events together}. */
  static String forEach(KeyFields key) {
    return key.names().isEmpty() ? "for all events together" : "for each " + list(key.names());
  }

  /** When a step acts on a moment of event time, such as "its end". */
  static String once(Shape input, String moment) {
    if (input.isBatch()) {
      return "when all the input has been read";
    }
    return input.timing().clock() == Timing.Clock.WALL
        ? "when the wall clock passes " + moment
        : "when the watermark passes " + moment;
  }

  /** Says which events are late: those that {@code rule} describes, unless none can be. */
  static void sayLate(Explanation out, Shape input, String rule) {
    if (input.isBatch()) {
      out.say(Topic.LATE, "None: the input is a batch, whose rows count in any order.");
    } else if (input.timing().clock() == Timing.Clock.WALL) {
      out.say(Topic.LATE, "None: events are timed as they arrive.");
    } else {
      out.say(Topic.LATE, rule);
    }
  }

  /** Says which events are late for a step that cannot correct a row. */
  static void sayLateIfBehind(Explanation out, Shape input) {
    sayLate(out, input, "An event is late if its time is behind the watermark.");
  }

  /** Says what {@code compute} costs beyond fixed-size totals, and what it counts twice. */
  static void sayCosts(Explanation out, Compute compute, Shape input) {
    if (!compute.keptValues().isEmpty()) {
      out.say(
          Topic.STATE,
          "Also the values behind %s, which grow with the events."
              .formatted(list(compute.keptValues())));
    }
    Shape.Windows before = input.windows();
    if (before != null && before.overlapping()) {
      Layout additive = Layout.of(before.additive());
      compute.summedFields().stream()
          .filter(field -> additive.indexOf(field) != Layout.ABSENT)
          .forEach(
              field ->
                  out.say(
                      Topic.WARNING,
                      "sum(%s) counts an event more than once, because the windows of %s overlap. Sum fixed windows, or the events themselves."
                          .formatted(field, before.step())));
    }
  }
}
