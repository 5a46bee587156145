package dev.mullion.flink;

import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.checkpoint.FullyFinishedOperatorState;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamGraphHasherV2;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.jspecify.annotations.Nullable;

/**
 * Lets the operators without state change in a branch whose source had ended at the checkpoint, as
 * they do from one release to the next. Flink refuses a new operator among finished ones. It could
 * get no input, so the checkpoint's metadata may call it finished too.
 *
 * @param finished for each operator of the checkpoint, whether it had finished
 */
record EndedBranches(Map<OperatorID, Boolean> finished) implements Serializable {

  static EndedBranches of(CheckpointMetadata metadata) {
    Map<OperatorID, Boolean> finished = new HashMap<>();
    metadata
        .getOperatorStates()
        .forEach(it -> finished.put(it.getOperatorID(), it.isFullyFinished()));
    return new EndedBranches(finished);
  }

  boolean any() {
    return finished.containsValue(true);
  }

  /** Each new operator that only finished ones lead to, with the nearest of those. */
  Map<OperatorID, OperatorID> newIn(StreamGraph graph) {
    Map<Integer, byte[]> hashes =
        new StreamGraphHasherV2().traverseStreamGraphAndGenerateHashes(graph);
    Map<OperatorID, OperatorID> added = new HashMap<>();
    for (StreamNode node : graph.getStreamNodes()) {
      OperatorID id = new OperatorID(hashes.get(node.getId()));
      OperatorID before = finishedAt(node, graph, hashes);
      if (before != null && !finished.containsKey(id)) {
        added.put(id, before);
      }
    }
    return added;
  }

  private @Nullable OperatorID finishedAt(
      StreamNode node, StreamGraph graph, Map<Integer, byte[]> hashes) {
    OperatorID id = new OperatorID(hashes.get(node.getId()));
    Boolean known = finished.get(id);
    if (known != null) {
      return known ? id : null;
    }
    // A new step with state stays refused: it would never see the events that it was added for.
    if (node.getStateKeySerializer() != null) {
      return null;
    }
    OperatorID nearest = null;
    for (StreamEdge edge : node.getInEdges()) {
      nearest = finishedAt(graph.getSourceVertex(edge), graph, hashes);
      if (nearest == null) {
        return null;
      }
    }
    return nearest;
  }

  /** Adds what {@link #newIn} found to the run's own {@code copy} of the metadata. */
  static void finish(Map<OperatorID, OperatorID> added, String copy) throws IOException {
    CheckpointMetadata saved = StoredCheckpoint.at(copy).metadata();
    List<OperatorState> states = new ArrayList<>(saved.getOperatorStates());
    for (OperatorState state : saved.getOperatorStates()) {
      added.forEach(
          (id, before) -> {
            if (before.equals(state.getOperatorID())) {
              states.add(finishedLike(state, id));
            }
          });
    }
    Resumable.store(
        new CheckpointMetadata(
            saved.getCheckpointId(),
            states,
            saved.getMasterStates(),
            saved.getCheckpointProperties()),
        new Path(copy));
  }

  /** From Flink 2 on, the constructor first takes a name and a uid, which may be null. */
  private static OperatorState finishedLike(OperatorState state, OperatorID id) {
    Constructor<?> only = FullyFinishedOperatorState.class.getConstructors()[0];
    Object[] last = {id, state.getParallelism(), state.getMaxParallelism()};
    try {
      return (OperatorState)
          only.newInstance(
              ArrayUtils.addAll(new Object[only.getParameterCount() - last.length], last));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
