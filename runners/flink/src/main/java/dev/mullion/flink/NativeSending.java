package dev.mullion.flink;

import dev.mullion.transforms.engine.ElementSender;
import dev.mullion.transforms.engine.OpenShardsFn;
import dev.mullion.transforms.engine.SendFn;
import java.util.List;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.runners.flink.translation.wrappers.streaming.DoFnOperator;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.jspecify.annotations.Nullable;

/**
 * Puts a {@link SendOperator} wherever a step takes a Beam element for each event. There, entering
 * Beam's operator is a third of a fixed window's whole cost. It also goes wherever a step's shards
 * must be opened, and replaces the impulse that would do that.
 */
final class NativeSending {
  private NativeSending() {}

  /** Beam has no way to register a translation, so this changes the graph that it made. */
  static void applyTo(StreamGraph graph, FlinkPipelineOptions options)
      throws IllegalAccessException {
    if (!options.getFinishBundleBeforeCheckpointing()) {
      return;
    }
    for (StreamNode node : List.copyOf(graph.getStreamNodes())) {
      Object fn = doFnOf(node);
      if (fn instanceof OpenShardsFn) {
        removeWithItsSource(node, graph);
      } else if (fn instanceof SendFn<?> send
          && (send.sender() instanceof ElementSender<?, ?, ?> || send.sender().mustOpenShards())) {
        SimpleOperatorFactory<?> ours =
            SimpleOperatorFactory.of(
                new SendOperator<>(
                    send.sender(), options.getMaxBundleSize(), options.getMaxBundleTimeMills()));
        ours.setChainingStrategy(node.getOperatorFactory().getChainingStrategy());
        FieldUtils.writeField(node, "operatorFactory", ours, true);
      }
    }
  }

  private static @Nullable Object doFnOf(StreamNode node) throws IllegalAccessException {
    return node.getOperatorFactory() instanceof SimpleOperatorFactory<?> beams
            && beams.getOperator() instanceof DoFnOperator<?, ?, ?> operator
        ? FieldUtils.readField(operator, "doFn", true)
        : null;
  }

  /**
   * With checkpoints on, Beam's impulse never finishes, so the job would outlive its input. One
   * more source would also change the ids that Flink gives the operators that Beam leaves unnamed.
   */
  private static void removeWithItsSource(StreamNode node, StreamGraph graph) {
    for (StreamEdge edge : node.getOutEdges()) {
      graph.getTargetVertex(edge).getInEdges().remove(edge);
    }
    StreamNode impulse = graph.getSourceVertex(node.getInEdges().get(0));
    graph.getSourceIDs().remove(impulse.getId());
    graph.getStreamNodes().removeAll(List.of(impulse, node));
  }
}
