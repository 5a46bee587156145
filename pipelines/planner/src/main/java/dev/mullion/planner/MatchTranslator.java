package dev.mullion.planner;

import static dev.mullion.plan.Durations.joda;
import static java.util.Objects.requireNonNull;

import dev.mullion.aggregate.Aggregated;
import dev.mullion.aggregate.Compute;
import dev.mullion.plan.MatchOperation;
import dev.mullion.plan.MatchOperation.PatternName;
import dev.mullion.plan.Step;
import dev.mullion.row.Key;
import dev.mullion.row.Layout;
import dev.mullion.step.Keyed;
import dev.mullion.step.MatchEvent;
import dev.mullion.step.MatchEvents;
import dev.mullion.step.MatchRows;
import dev.mullion.step.WindowRows;
import dev.mullion.transforms.Match;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Builds {@code match}. */
final class MatchTranslator {
  private MatchTranslator() {}

  static Flow translate(StepBuilder builder, MatchOperation operation) {
    Step step = builder.step();
    MatchEvents events = new MatchEvents(operation);
    Match<Keyed<MatchEvent>> match = Match.pattern(operation.pattern());
    Map<String, Integer> places = new HashMap<>();
    for (PatternName name : operation.names()) {
      match = define(match, name, places.size(), events);
      places.put(name.name(), places.size());
    }
    Duration within = operation.within();
    Match<Keyed<MatchEvent>> bounded = within == null ? match : match.within(joda(within));
    Compute compute = operation.compute();
    var aggregates =
        compute.<Match.Taken<Keyed<MatchEvent>>>combineFn(
            taken -> {
              int place = requireNonNull(places.get(taken.name()));
              return requireNonNull(taken.value().value().taken().get(place));
            });
    Layout layout = Layout.of(step.schema().names());
    return builder.rows(
        builder.stateful(
            builder.keyed(step.key(), MatchEvent.coder(), events::of, operation.usesLag()),
            bounded.<Key, Aggregated>perKeyWithFailures(aggregates)),
        new MatchRows(
            new WindowRows(step.name(), layout, compute, null, false, builder.origins())));
  }

  private static Match<Keyed<MatchEvent>> define(
      Match<Keyed<MatchEvent>> match, PatternName name, int place, MatchEvents events) {
    Compute lagging = name.lagging();
    if (lagging == null) {
      return match.define(name.name(), keyed -> keyed.value().taken().get(place) != null);
    }
    return match.define(
        name.name(),
        lagging.<Keyed<MatchEvent>>combineFn(
            keyed -> requireNonNull(keyed.value().lagged().get(place))),
        (keyed, lags) -> events.takes(place, keyed.value(), lags));
  }
}
