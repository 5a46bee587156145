package dev.mullion.step;

import dev.mullion.aggregate.Aggregated;
import dev.mullion.aggregate.Compute;
import dev.mullion.aggregate.Inputs;
import dev.mullion.expr.Type;
import dev.mullion.flow.Flow;
import dev.mullion.flow.Shape;
import dev.mullion.row.Key;
import dev.mullion.row.KeyFields;
import dev.mullion.row.Row;
import dev.mullion.transforms.PerKey;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.values.KV;

/**
 * A step that answers each event with aggregates: what {@code trailing} and {@code running} share.
 */
abstract class PerEventStep implements Operation {
  final Shape input;
  final KeyFields key;
  final Emit emit;
  final Compute compute;

  /** Takes the fields that nothing computed may be named. */
  PerEventStep(StepSettings step, List<String> taken) {
    input = step.input();
    key = step.key();
    emit = Emit.of(step);
    compute = step.compute(KeyFields.of(List.of()), taken);
  }

  /** The fields that each row gains: each computed one, over each range in turn. */
  abstract List<String> added();

  @Override
  public final Shape shape() {
    List<Type> computed = List.copyOf(compute.types().values());
    int ranges = added().size() / computed.size();
    Map<String, Type> types = new LinkedHashMap<>();
    for (int i = 0; i < added().size(); i++) {
      types.put(added().get(i), computed.get(i / ranges));
    }
    return Shape.of(input.fields().plus(types), key.names(), input.timing()).alongside(input);
  }

  /** The rows of {@code operation}, whose answer {@code ranges} parts into one for each range. */
  final <A> Flow rows(
      Wiring wiring,
      PerKey<Key, Keyed<Inputs>, KV<Keyed<Inputs>, A>> operation,
      SerializableFunction<A, List<Aggregated>> ranges) {
    return wiring.rows(
        wiring.stateful(
            wiring.keyed(key, Inputs.coder(), compute::inputsOf, true),
            keyed -> keyed,
            operation,
            Wiring.label(key, compute)),
        new PerEventRows<>(new Extension(added()), compute, ranges));
  }

  @Override
  public final List<Row> preview(Row row) {
    compute.inputsOf(row);
    return List.of(row);
  }

  @Override
  public final long lateFrom(long time) {
    return emit.lateFrom(time);
  }
}
