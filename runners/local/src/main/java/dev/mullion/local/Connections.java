package dev.mullion.local;

import dev.mullion.local.Graph.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.WindowedValue;

/** The operators of one thread, each of which hands its output straight to those that read it. */
final class Connections {
  private final Map<PCollection<?>, List<LocalOperator>> readers = new HashMap<>();

  /** Has {@code operator} take the inputs of {@code node}. */
  void connect(Node node, LocalOperator operator) {
    node.inputs.forEach(input -> readersOf(input).add(operator));
  }

  /** Gives each element to all the readers of {@code collection}, connected now or later. */
  LocalOperator into(PCollection<?> collection) {
    List<LocalOperator> operators = readersOf(collection);
    return new LocalOperator() {
      @Override
      public void accept(WindowedValue<?> element) {
        for (LocalOperator operator : operators) {
          operator.accept(element);
        }
      }
    };
  }

  private List<LocalOperator> readersOf(PCollection<?> collection) {
    return readers.computeIfAbsent(collection, absent -> new ArrayList<>());
  }
}
