package dev.mullion.flink;

import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.beam.runners.flink.translation.wrappers.streaming.DoFnOperator;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.jspecify.annotations.Nullable;

/** Reaches into the graph that Beam made, since Beam has no way to register a translation. */
final class BeamOperators {
  private BeamOperators() {}

  static @Nullable DoFnOperator<?, ?, ?> operatorOf(StreamNode node) {
    return node.getOperatorFactory() instanceof SimpleOperatorFactory<?> factory
            && factory.getOperator() instanceof DoFnOperator<?, ?, ?> operator
        ? operator
        : null;
  }

  /** The function that Beam's operator would run at {@code node}, if it has one there. */
  static @Nullable DoFn<?, ?> doFnOf(StreamNode node) throws IllegalAccessException {
    DoFnOperator<?, ?, ?> operator = operatorOf(node);
    return operator == null ? null : (DoFn<?, ?>) FieldUtils.readField(operator, "doFn", true);
  }

  /** The nodes whose function is of this {@code type}, each with its function. */
  static <F> Map<StreamNode, F> running(Class<F> type, StreamGraph graph)
      throws IllegalAccessException {
    Map<StreamNode, F> found = new LinkedHashMap<>();
    for (StreamNode node : graph.getStreamNodes()) {
      DoFn<?, ?> fn = doFnOf(node);
      if (type.isInstance(fn)) {
        found.put(node, type.cast(fn));
      }
    }
    return found;
  }

  static void replace(StreamNode node, StreamOperator<?> operator) throws IllegalAccessException {
    replace(node, SimpleOperatorFactory.of(operator));
  }

  static void replace(StreamNode node, StreamOperatorFactory<?> factory)
      throws IllegalAccessException {
    factory.setChainingStrategy(node.getOperatorFactory().getChainingStrategy());
    FieldUtils.writeField(node, "operatorFactory", factory, true);
  }
}
