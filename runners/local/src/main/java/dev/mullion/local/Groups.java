package dev.mullion.local;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.WindowedValue;
import org.apache.beam.sdk.values.WindowedValues;

/** Groups a few elements by key, on the heap. Threads may share it. */
final class Groups {
  private final Coder<Object> keyCoder;
  private final Map<Object, KV<Object, List<Object>>> groups = new LinkedHashMap<>();

  @SuppressWarnings("unchecked") // GroupByKey has checked the coder.
  Groups(Graph.Node node) {
    keyCoder = ((KvCoder<Object, ?>) node.inputs.get(0).getCoder()).getKeyCoder();
  }

  synchronized void add(WindowedValue<?> element) {
    KV<?, ?> pair = (KV<?, ?>) element.getValue();
    groups
        .computeIfAbsent(
            keyCoder.structuralValue(pair.getKey()),
            absent -> KV.of(pair.getKey(), new ArrayList<>()))
        .getValue()
        .add(pair.getValue());
  }

  /** Emits the groups, at the end of input. */
  synchronized void drainInto(LocalOperator output) {
    groups
        .values()
        .forEach(
            group ->
                output.accept(
                    WindowedValues.timestampedValueInGlobalWindow(
                        group, GlobalWindow.INSTANCE.maxTimestamp())));
    groups.clear();
  }
}
