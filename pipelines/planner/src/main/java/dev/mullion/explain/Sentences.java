package dev.mullion.explain;

import dev.mullion.aggregate.Compute;
import dev.mullion.explain.Explanation.Topic;
import dev.mullion.plan.StepKey;
import dev.mullion.plan.StreamShape;
import dev.mullion.row.Layout;
import dev.mullion.transforms.event.Timing;
import java.util.List;

/** The phrases that several kinds of step use to explain themselves. */
final class Sentences {
  private Sentences() {}

  /** {@code a, b and c}. */
  static String list(List<String> items) {
    int last = items.size() - 1;
    return last < 1
        ? String.join("", items)
        : String.join(", ", items.subList(0, last)) + " and " + items.get(last);
  }

  /** {@code for each user}, or {@code for all events together}. */
  static String forEach(StepKey key) {
    return key.names().isEmpty() ? "for all events together" : "for each " + list(key.names());
  }

  /** When a step acts on a moment of event time, such as "its end". */
  static String once(StreamShape input, String moment) {
    if (input.isBatch()) {
      return "when all the input has been read";
    }
    return input.timing().clock() == Timing.Clock.WALL
        ? "when the wall clock passes " + moment
        : "when the watermark passes " + moment;
  }

  /** Says which events are late: those that {@code rule} describes, unless none can be. */
  static void sayLate(Explanation out, StreamShape input, String rule) {
    if (input.isBatch()) {
      out.say(Topic.LATE, "None: the input is a batch, whose rows count in any order.");
    } else if (input.timing().clock() == Timing.Clock.WALL) {
      out.say(Topic.LATE, "None: events are timed as they arrive.");
    } else {
      out.say(Topic.LATE, rule);
    }
  }

  /** Says which events are late for a step that cannot correct a row. */
  static void sayLateIfBehind(Explanation out, StreamShape input) {
    sayLate(out, input, "An event is late if its time is behind the watermark.");
  }

  /** Says what {@code compute} costs beyond fixed-size totals, and what it counts twice. */
  static void sayCosts(Explanation out, Compute compute, StreamShape input) {
    if (!compute.keptValues().isEmpty()) {
      out.say(
          Topic.STATE,
          "Also the values behind %s, which grow with the events."
              .formatted(list(compute.keptValues())));
    }
    StreamShape.Windows before = input.windows();
    if (before != null && before.geometry().overlaps()) {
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
