package dev.mullion.flink;

import dev.mullion.run.JobIdentity;
import dev.mullion.sink.reconcile.Reconciliation;
import dev.mullion.sink.reconcile.Reconciliation.ReconcileFn;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.flink.api.common.typeutils.base.IntSerializer;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.memory.ManagedMemoryUseCase;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.runtime.partitioner.GlobalPartitioner;

/**
 * Puts a {@link ReconcileOperator} wherever a job file's sink asks for one.
 *
 * @param fresh whether the user asked to start anew
 */
record ReconcileOperators(FlinkPipelineOptions options, JobIdentity job, boolean fresh)
    implements GraphEdit {
  private static final String JOURNALS = "mullion-journal";

  @Override
  public void applyTo(StreamGraph graph) throws IllegalAccessException {
    if (options.getCheckpointingInterval() <= 0) {
      return;
    }
    Set<StreamNode> seen = new HashSet<>();
    for (var sink : BeamOperators.running(ReconcileFn.class, graph).entrySet()) {
      StreamNode node = sink.getKey();
      Reconciliation settings = sink.getValue().reconciliation();
      if (settings.gathers()) {
        node.getInEdges().forEach(edge -> edge.setPartitioner(new GlobalPartitioner<>()));
      } else {
        labelStepsBefore(node, graph, seen);
      }
      BeamOperators.replace(node, operatorFor(settings));
      node.setStateKeySerializer(IntSerializer.INSTANCE);
      node.setManagedMemoryUseCaseWeights(Map.of(), Set.of(ManagedMemoryUseCase.STATE_BACKEND));
    }
  }

  private ReconcileOperator operatorFor(Reconciliation settings) {
    Path all = new Path(options.getStateBackendStoragePath(), JOURNALS);
    // A run that died before its first checkpoint is started anew, and its rows are made again.
    boolean goesOn = settings.readsAllAgain() && !fresh && options.getSavepointPath() == null;
    return new ReconcileOperator(
        settings,
        new Path(all, job.in(settings.name())).toString(),
        goesOn ? "first" : UUID.randomUUID().toString());
  }

  private static void labelStepsBefore(StreamNode node, StreamGraph graph, Set<StreamNode> seen)
      throws IllegalAccessException {
    for (StreamEdge edge : node.getInEdges()) {
      StreamNode before = graph.getSourceVertex(edge);
      if (!seen.add(before)) {
        continue;
      }
      if (before.getStateKeySerializer() == null) {
        labelStepsBefore(before, graph, seen);
      } else {
        KeyGroupLabels.addTo(before);
      }
    }
  }
}
