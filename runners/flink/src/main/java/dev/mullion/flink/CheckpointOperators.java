package dev.mullion.flink;

import dev.mullion.transforms.checkpoint.HoldFn;
import org.apache.beam.runners.flink.translation.wrappers.streaming.DoFnOperator;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperator;

/** Puts an operator that hears of checkpoints wherever a pipeline's output waits for one. */
final class CheckpointOperators {
  private CheckpointOperators() {}

  static void applyTo(StreamGraph graph) throws IllegalAccessException {
    if (!graph.getCheckpointConfig().isCheckpointingEnabled()) {
      return;
    }
    for (StreamNode node : graph.getStreamNodes()) {
      if (node.getOperatorFactory() instanceof SimpleOperatorFactory<?> beams
          && beams.getOperator() instanceof DoFnOperator<?, ?, ?> operator
          && FieldUtils.readField(operator, "doFn", true) instanceof HoldFn<?> hold) {
        replace(node, holding(hold));
      }
    }
  }

  private static <T> HoldOperator<T> holding(HoldFn<T> hold) {
    return new HoldOperator<>(hold.coder());
  }

  private static void replace(StreamNode node, StreamOperator<?> operator)
      throws IllegalAccessException {
    SimpleOperatorFactory<?> ours = SimpleOperatorFactory.of(operator);
    ours.setChainingStrategy(node.getOperatorFactory().getChainingStrategy());
    FieldUtils.writeField(node, "operatorFactory", ours, true);
  }
}
