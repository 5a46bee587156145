package dev.mullion.step;

import static dev.mullion.step.StepSettings.joda;

import dev.mullion.expr.Expression;
import dev.mullion.expr.Type;
import dev.mullion.flow.Coverage;
import dev.mullion.flow.Explanation;
import dev.mullion.flow.Explanation.Topic;
import dev.mullion.flow.Flow;
import dev.mullion.flow.Shape;
import dev.mullion.job.Settings;
import dev.mullion.row.Key;
import dev.mullion.row.KeyFields;
import dev.mullion.row.Row;
import dev.mullion.transforms.Timeout;
import dev.mullion.transforms.event.Event;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.coders.BooleanCoder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.values.KV;

/** {@code timeout} with {@code start} and {@code end}: reports each start that no end follows. */
final class UnansweredStep implements Operation {
  private static final List<String> ADDED = List.of(SilenceStep.TIMED_OUT_AT);

  private final Shape input;
  private final KeyFields key;
  private final Duration after;
  private final Expression start;
  private final Expression end;

  UnansweredStep(StepSettings step) {
    Settings timeout = step.own();
    input = step.input();
    key = step.key();
    after = timeout.require("after", "15m").positiveDuration();
    start = step.condition(timeout.require("start", "status = 'placed'"));
    end = step.condition(timeout.require("end", "status = 'paid'"));
  }

  @Override
  public Shape shape() {
    return Shape.of(
        input.fields().plus(Map.of(SilenceStep.TIMED_OUT_AT, Type.TIME)),
        key.names(),
        input.timing());
  }

  @Override
  public Meaning meaning() {
    return new Meaning()
        .with("timeout", new Meaning().with("after", after).with("start", start).with("end", end));
  }

  @Override
  public Coverage coverage(long from, Coverage carried) {
    return Coverage.partialBefore(from + after.toMillis());
  }

  @Override
  public Flow build(Wiring wiring) {
    Expression isStart = start;
    Expression isEnd = end;
    return wiring.rows(
        wiring.stateful(
            wiring.keyed(
                key,
                KvCoder.of(BooleanCoder.of(), BooleanCoder.of()),
                row -> KV.of(isStart.test(row), isEnd.test(row)),
                true),
            keyed -> keyed,
            Timeout.after(joda(after))
                .<Key, Keyed<KV<Boolean, Boolean>>>perKey(
                    keyed -> keyed.value().getKey(), keyed -> keyed.value().getValue()),
            Wiring.label(key)),
        new Rows(new Extension(ADDED)));
  }

  @Override
  public void explain(Explanation out) {
    String wait = Words.length(after);
    out.say(
        Topic.DOES,
        "Reports each event where %s that no event where %s follows within %s, %s."
            .formatted(start.text(), end.text(), wait, Words.forEach(key)));
    out.say(
        Topic.FIRES, "Once for each such start, " + Words.once(input, wait + " after it") + ".");
    out.say(Topic.STATE, "The starts of the last " + wait + " that are still waiting.");
    Words.sayLateIfBehind(out, input);
  }

  private record Rows(Extension timedOutAt) implements ResultRows<Keyed<KV<Boolean, Boolean>>> {
    @Override
    public Row rowOf(Event<KV<Key, Keyed<KV<Boolean, Boolean>>>> result) {
      return timedOutAt.apply(
          result.value().getValue().row(), new Object[] {Instant.ofEpochMilli(result.time())});
    }
  }
}
