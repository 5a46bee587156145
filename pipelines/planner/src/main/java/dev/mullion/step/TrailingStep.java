package dev.mullion.step;

import static dev.mullion.step.StepSettings.joda;

import dev.mullion.aggregate.Aggregated;
import dev.mullion.aggregate.Inputs;
import dev.mullion.flow.Coverage;
import dev.mullion.flow.Explanation;
import dev.mullion.flow.Explanation.Topic;
import dev.mullion.flow.Flow;
import dev.mullion.job.Setting;
import dev.mullion.transforms.Trailing;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** {@code trailing}: answers each event with its key's aggregates over ranges that end at it. */
final class TrailingStep extends PerEventStep {
  private final Map<String, Duration> ranges = new LinkedHashMap<>();
  private final boolean excludesCurrent;
  private final List<String> added;

  TrailingStep(StepSettings step) {
    super(step, List.of());
    for (Setting range : step.chosen().list()) {
      if (ranges.put(range.text().replaceAll("[\\s+]", ""), range.positiveDuration()) != null) {
        throw range.invalid("is listed twice; remove one");
      }
    }
    if (ranges.isEmpty()) {
      throw step.chosen().invalid("is empty; list the ranges, as in [1h, 1d]");
    }
    excludesCurrent = step.all().isOn("exclude_current");
    added =
        compute.names().stream()
            .flatMap(name -> ranges.keySet().stream().map(range -> name + "_" + range))
            .toList();
  }

  @Override
  List<String> added() {
    return added;
  }

  @Override
  public Meaning meaning() {
    return emit.addTo(
        new Meaning()
            .with("trailing", ranges.values().stream().map(Words::length).toList())
            .withIf(excludesCurrent, "exclude_current", true)
            .with("compute", compute));
  }

  @Override
  public Coverage coverage(long from, Coverage carried) {
    return Coverage.partialBefore(from + Collections.max(ranges.values()).toMillis())
        .alongside(carried);
  }

  @Override
  public Flow build(Wiring wiring) {
    Trailing trailing = Trailing.over(ranges.values().stream().map(StepSettings::joda).toList());
    if (excludesCurrent) {
      trailing = trailing.excludingCurrent();
    }
    if (emit.immediate()) {
      trailing = trailing.immediately().withAllowedLateness(joda(emit.lateness()));
    }
    return this.<List<Aggregated>>rows(
        wiring,
        trailing.perKeyOverEvents(compute.<Keyed<Inputs>>combineFn(Keyed::value)),
        answers -> answers);
  }

  @Override
  public void explain(Explanation out) {
    String first = ranges.keySet().iterator().next();
    out.say(
        Topic.DOES,
        "Adds %s to each event: aggregates %s over the last %s."
            .formatted(
                Words.list(added), Words.forEach(key), Words.list(List.copyOf(ranges.keySet()))));
    out.say(
        Topic.EXAMPLE,
        "For an event at t, %s covers [t - %s, t%s."
            .formatted(
                added.get(0),
                first,
                excludesCurrent ? "), without the event itself" : "], the event included"));
    emit.explain(out, input);
    out.say(
        Topic.STATE,
        "One partial result for each instant with events in a key's last %s, shared by all ranges. A silent key ends with none."
            .formatted(Words.length(Collections.max(ranges.values()))));
    Words.sayCosts(out, compute, input);
  }
}
