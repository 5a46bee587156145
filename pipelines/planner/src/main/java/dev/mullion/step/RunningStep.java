package dev.mullion.step;

import static dev.mullion.step.StepSettings.joda;

import dev.mullion.aggregate.Aggregated;
import dev.mullion.aggregate.Inputs;
import dev.mullion.flow.Coverage;
import dev.mullion.flow.Explanation;
import dev.mullion.flow.Explanation.Topic;
import dev.mullion.flow.Flow;
import dev.mullion.job.Setting;
import dev.mullion.transforms.Running;
import dev.mullion.transforms.event.Timing;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code running}: answers each event with its key's aggregates so far. */
final class RunningStep extends PerEventStep {
  private final @Nullable Duration ttl;

  RunningStep(StepSettings step) {
    this(
        step,
        step.own().only("ttl").require("ttl", "1d, or ttl: never to keep every key for good"));
  }

  private RunningStep(StepSettings step, Setting ttl) {
    super(step, step.key().names());
    this.ttl = ttl.durationOrNever().orElse(null);
  }

  @Override
  List<String> added() {
    return compute.names();
  }

  @Override
  public Meaning meaning() {
    Meaning running = new Meaning().with("ttl", ttl == null ? "never" : ttl);
    return emit.addTo(new Meaning().with("running", running).with("compute", compute));
  }

  @Override
  public Coverage coverage(long from, Coverage carried) {
    return Coverage.partialBefore(ttl == null ? Coverage.NEVER : from + ttl.toMillis())
        .alongside(carried);
  }

  @Override
  public Flow build(Wiring wiring) {
    Running running = ttl == null ? Running.withoutTtl() : Running.withTtl(joda(ttl));
    if (emit.immediate()) {
      running = running.immediately().withAllowedLateness(joda(emit.lateness()));
    }
    return this.<Aggregated>rows(
        wiring,
        running.perKeyOverEvents(compute.<Keyed<Inputs>>combineFn(Keyed::value)),
        answer -> List.of(answer));
  }

  @Override
  public void explain(Explanation out) {
    out.say(
        Topic.DOES,
        "Adds %s to each event: aggregates so far, %s.%s"
            .formatted(
                Words.list(compute.names()),
                Words.forEach(key),
                ttl == null
                    ? ""
                    : " A key starts afresh after " + Words.length(ttl) + " of silence."));
    emit.explain(out, input);
    out.say(
        Topic.STATE,
        "One partial result for each key"
            + (ttl == null ? " ever seen." : " seen in the last " + Words.length(ttl) + "."));
    boolean grows = !key.names().isEmpty() || !compute.keptValues().isEmpty();
    if (ttl == null && grows && input.timing().kind() != Timing.Kind.BATCH) {
      out.say(
          Topic.WARNING,
          "With ttl: never nothing is forgotten, so state grows without bound while the input goes on.");
    }
    Words.sayCosts(out, compute, input);
  }
}
