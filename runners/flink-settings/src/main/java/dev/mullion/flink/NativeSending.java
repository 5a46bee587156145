package dev.mullion.flink;

import dev.mullion.transforms.engine.BatchSender;
import dev.mullion.transforms.engine.OpenShardsFn;
import dev.mullion.transforms.engine.SendFn;
import dev.mullion.transforms.engine.Sender;
import java.util.List;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;

/**
 * Puts a {@link SendOperator} wherever a step takes a Beam element for each event. There, entering
 * Beam's operator is a third of a fixed window's whole cost. It also goes wherever a step's shards
 * must be opened, and replaces the impulse that would do that; and into a live step, whose
 * watermark it does not hold back.
 */
final class NativeSending {
  private NativeSending() {}

  static void applyTo(StreamGraph graph, FlinkPipelineOptions options)
      throws IllegalAccessException {
    if (!options.getFinishBundleBeforeCheckpointing()) {
      return;
    }
    for (StreamNode node : List.copyOf(graph.getStreamNodes())) {
      DoFn<?, ?> fn = BeamOperators.doFnOf(node);
      if (fn instanceof OpenShardsFn) {
        removeWithItsSource(node, graph);
      } else if (fn instanceof SendFn<?> send && gains(send.sender())) {
        BeamOperators.replace(
            node,
            new SendOperator<>(
                send.sender(), options.getMaxBundleSize(), options.getMaxBundleTimeMills()));
      }
    }
  }

  private static boolean gains(Sender<?, ?, ?> sender) {
    return !(sender instanceof BatchSender<?, ?>) || sender.mustOpenShards() || sender.isLive();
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
