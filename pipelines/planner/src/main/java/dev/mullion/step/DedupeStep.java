package dev.mullion.step;

import static dev.mullion.step.StepSettings.joda;

import dev.mullion.flow.Coverage;
import dev.mullion.flow.Explanation;
import dev.mullion.flow.Explanation.Topic;
import dev.mullion.flow.Flow;
import dev.mullion.flow.Shape;
import dev.mullion.row.Key;
import dev.mullion.row.KeyFields;
import dev.mullion.transforms.Dedupe;
import java.time.Duration;

/** {@code dedupe}: drops a key's events that come soon after the last one kept. */
final class DedupeStep implements Operation {
  private final Shape input;
  private final KeyFields key;
  private final Duration within;

  DedupeStep(StepSettings step) {
    input = step.input();
    key = step.key();
    within = step.own().only("within").require("within", "10m").positiveDuration();
  }

  @Override
  public Shape shape() {
    return Shape.of(input.fields(), key.names(), input.timing()).alongside(input);
  }

  @Override
  public Meaning meaning() {
    return new Meaning().with("dedupe", new Meaning().with("within", within));
  }

  @Override
  public Coverage coverage(long from, Coverage carried) {
    return Coverage.partialBefore(from + within.toMillis()).alongside(carried);
  }

  @Override
  public Flow build(Wiring wiring) {
    return wiring.rows(
        wiring.stateful(
            wiring.keyedRows(key),
            keyed -> keyed,
            Dedupe.within(joda(within)).<Key, Keyed<Boolean>>perKey(),
            Wiring.label(key)),
        kept -> kept.value().getValue().row());
  }

  @Override
  public void explain(Explanation out) {
    String span = Words.length(within);
    out.say(
        Topic.DOES,
        "Keeps an event unless it is less than %s after the last one kept, %s."
            .formatted(span, Words.forEach(key)));
    out.say(Topic.FIRES, "A kept event comes out " + Words.once(input, "it") + ".");
    out.say(Topic.STATE, "One time for each key kept in the last " + span + ".");
    Words.sayLateIfBehind(out, input);
  }
}
