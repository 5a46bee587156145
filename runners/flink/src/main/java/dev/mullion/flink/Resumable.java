package dev.mullion.flink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.mullion.plan.SavedJob;
import dev.mullion.source.read.SavedSplits;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.beam.runners.flink.translation.wrappers.streaming.io.source.FlinkSourceSplit;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.state.DefaultOperatorStateBackend;
import org.apache.flink.runtime.state.DefaultOperatorStateBackendBuilder;
import org.apache.flink.runtime.state.OperatorStateHandle;
import org.jspecify.annotations.Nullable;

/**
 * What a job file's run needs of a checkpoint in order to resume.
 *
 * @param manifest null if Mullion did not make it
 * @param location for Flink to restore from
 */
record Resumable(
    SavedJob job, @Nullable StateManifest manifest, String location, EndedBranches ended)
    implements Serializable {
  /** Where Flink keeps the splits of each source's readers. */
  private static final String SPLITS = "SourceReaderState";

  private static final String ALL_RUNNING = "_metadata-all-running";

  static Resumable at(String location) throws IOException {
    StoredCheckpoint checkpoint = StoredCheckpoint.at(location);
    return new Resumable(
        savedJob(checkpoint),
        checkpoint.manifest().orElse(null),
        withAllRunning(checkpoint),
        EndedBranches.of(checkpoint.metadata()));
  }

  /** The same without writing anything, and so not for Flink to restore from. */
  static Resumable inspect(String location) throws IOException {
    StoredCheckpoint checkpoint = StoredCheckpoint.at(location);
    return new Resumable(
        savedJob(checkpoint),
        checkpoint.manifest().orElse(null),
        location,
        EndedBranches.of(checkpoint.metadata()));
  }

  /**
   * A reader that has no partition finishes at once, and Flink then refuses any change to the
   * operators that are chained to its source, such as a new step. Flink starts such a reader again
   * anyway, so a copy of the metadata that calls it running restores the same state.
   */
  private static String withAllRunning(StoredCheckpoint checkpoint) {
    // EndedBranches may have to add to the copy.
    boolean changed = EndedBranches.of(checkpoint.metadata()).any();
    for (OperatorState operator : checkpoint.metadata().getOperatorStates()) {
      for (var subtask : Map.copyOf(operator.getSubtaskStates()).entrySet()) {
        if (subtask.getValue().isFinished()) {
          operator.putState(subtask.getKey(), OperatorSubtaskState.builder().build());
          changed = true;
        }
      }
    }
    if (!changed) {
      return checkpoint.location();
    }
    // Beside the original, since a savepoint names its other files by relative paths.
    Path copy = new Path(checkpoint.folder(), ALL_RUNNING);
    try {
      store(checkpoint.metadata(), copy);
    } catch (IOException readOnly) {
      // The original serves a job whose steps have not changed.
      return checkpoint.location();
    }
    return copy.toString();
  }

  /** Whether {@link #location} is a copy of the metadata that this run may change. */
  boolean isCopy() {
    return location.endsWith(ALL_RUNNING);
  }

  static void store(CheckpointMetadata metadata, Path file) throws IOException {
    try (OutputStream out = file.getFileSystem().create(file, FileSystem.WriteMode.OVERWRITE)) {
      Checkpoints.storeCheckpointMetadata(metadata, out);
    }
  }

  /** What it says of its job. One that Mullion did not make has no sources or steps. */
  private static SavedJob savedJob(StoredCheckpoint checkpoint) throws IOException {
    StateManifest manifest = checkpoint.manifest().orElse(StateManifest.EMPTY);
    RunRecord run = RunRecord.in(manifest);
    return new SavedJob(
        manifest.takenAt() == 0 ? System.currentTimeMillis() : manifest.takenAt(),
        manifest.sources(),
        manifest.steps(),
        run == null ? null : run.history(),
        positions(checkpoint, manifest.operators()));
  }

  private static Map<String, List<String>> positions(
      StoredCheckpoint checkpoint, Set<String> operators) throws IOException {
    Map<String, List<String>> positions = new TreeMap<>();
    for (byte[] bytes : splits(checkpoint, operators)) {
      FlinkSourceSplit<Object> split =
          SimpleVersionedSerialization.readVersionAndDeSerialize(
              FlinkSourceSplit.serializer(), bytes);
      Optional<String> source = SavedSplits.sourceName(split.getBeamSplitSource());
      byte[] mark = split.getSplitState();
      String saved = source.isEmpty() || mark == null ? null : SavedSplits.savedText(mark);
      if (saved != null) {
        positions.computeIfAbsent(source.get(), name -> new ArrayList<>()).add(saved);
      }
    }
    return positions;
  }

  private static List<byte[]> splits(StoredCheckpoint checkpoint, Set<String> operators)
      throws IOException {
    Set<OperatorID> sources = operators.stream().map(Resumable::idOf).collect(Collectors.toSet());
    List<OperatorStateHandle> handles =
        checkpoint.metadata().getOperatorStates().stream()
            .filter(operator -> sources.contains(operator.getOperatorID()))
            .flatMap(operator -> operator.getStates().stream())
            .flatMap(subtask -> subtask.getManagedOperatorState().stream())
            .filter(handle -> handle.getStateNameToPartitionOffsets().containsKey(SPLITS))
            .toList();
    DefaultOperatorStateBackend state =
        new DefaultOperatorStateBackendBuilder(
                StoredCheckpoint.loader(),
                new ExecutionConfig(),
                false,
                handles,
                new CloseableRegistry())
            .build();
    try (state) {
      List<byte[]> splits = new ArrayList<>();
      state
          .getListState(new ListStateDescriptor<>(SPLITS, BytePrimitiveArraySerializer.INSTANCE))
          .get()
          .forEach(splits::add);
      return splits;
    } catch (Exception e) {
      throw new IOException("its sources' positions cannot be read: " + e.getMessage(), e);
    }
  }

  /** Flink's hash of an operator's name, which its savepoints fix for good. */
  private static OperatorID idOf(String uid) {
    return new OperatorID(
        Hashing.murmur3_128().hashBytesTo128Bits(uid.getBytes(UTF_8)).toByteArray());
  }
}
