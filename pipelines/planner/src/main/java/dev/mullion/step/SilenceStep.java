package dev.mullion.step;

import static dev.mullion.step.StepSettings.joda;

import dev.mullion.expr.FieldTypes;
import dev.mullion.expr.Type;
import dev.mullion.flow.Coverage;
import dev.mullion.flow.Explanation;
import dev.mullion.flow.Explanation.Topic;
import dev.mullion.flow.Fields;
import dev.mullion.flow.Flow;
import dev.mullion.flow.Origins;
import dev.mullion.flow.Shape;
import dev.mullion.row.Key;
import dev.mullion.row.KeyFields;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.transforms.Timeout;
import dev.mullion.transforms.Timeout.Silence;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.values.KV;
import org.jspecify.annotations.Nullable;

/** {@code timeout} without {@code start} and {@code end}: reports each key that falls silent. */
final class SilenceStep implements Operation {
  static final String TIMED_OUT_AT = "timed_out_at";

  private static final List<String> TIMES = List.of("first_seen", "last_seen", TIMED_OUT_AT);

  private final StepSettings step;
  private final KeyFields key;
  private final Duration after;
  private final List<String> fields;

  SilenceStep(StepSettings step) {
    this.step = step;
    key = step.keyBeside(TIMES);
    after = step.own().require("after", "30m").positiveDuration();
    fields = Stream.concat(key.names().stream(), TIMES.stream()).toList();
  }

  @Override
  public Shape shape() {
    Map<String, Type> types = new LinkedHashMap<>(step.keySetting().types());
    TIMES.forEach(time -> types.put(time, Type.TIME));
    return Shape.of(
        Fields.exactly(step.name(), fields, FieldTypes.UNKNOWN.with(types)),
        key.names(),
        step.input().timing());
  }

  @Override
  public Meaning meaning() {
    return new Meaning().with("timeout", new Meaning().with("after", after));
  }

  @Override
  public Coverage coverage(long from, Coverage carried) {
    return Coverage.partialBefore(from + after.toMillis());
  }

  @Override
  public Flow build(Wiring wiring) {
    return wiring.rows(
        wiring.stateful(
            wiring.keyed(key, VarLongCoder.of(), key::kindsOf, false),
            keyed -> keyed,
            Timeout.after(joda(after)).<Key, Keyed<Long>>perKey(),
            Wiring.label(key)),
        new Rows(step.name(), Layout.of(fields)));
  }

  @Override
  public void explain(Explanation out) {
    String wait = Words.length(after);
    out.say(Topic.DOES, "Reports each silence of " + wait + ", " + Words.forEach(key) + ".");
    out.say(
        Topic.FIRES,
        "Once for each silence, "
            + Words.once(step.input(), wait + " after the key's last event")
            + ".");
    out.say(
        Topic.STATE, "Two times and the last event for each key seen in the last " + wait + ".");
    Words.sayLateIfBehind(out, step.input());
  }

  /** A silence's last value holds the {@linkplain KeyFields#kindsOf kinds} of its key's fields. */
  private record Rows(String step, Layout layout) implements ResultRows<Silence<Keyed<Long>>> {
    @Override
    public Row rowOf(Event<KV<Key, Silence<Keyed<Long>>>> event) {
      Key key = event.value().getKey();
      Silence<Keyed<Long>> silence = event.value().getValue();
      @Nullable Object[] values = new Object[layout.size()];
      for (int i = 0; i < key.size(); i++) {
        values[i] = KeyFields.value(key, i, silence.lastValue().value());
      }
      values[key.size()] = Instant.ofEpochMilli(silence.firstSeen().getMillis());
      values[key.size() + 1] = Instant.ofEpochMilli(silence.lastSeen().getMillis());
      values[key.size() + 2] = Instant.ofEpochMilli(silence.timedOutAt().getMillis());
      return Row.of(layout, values);
    }

    @Override
    public <V> Event<V> place(Event<KV<Key, Silence<Keyed<Long>>>> event, V value) {
      Silence<Keyed<Long>> silence = event.value().getValue();
      Position position =
          Origins.ofResult(
              step,
              event.value().getKey(),
              silence.lastValue().value(),
              silence.firstSeen().getMillis(),
              silence.timedOutAt().getMillis());
      return event.withValue(value).withPosition(position);
    }
  }
}
