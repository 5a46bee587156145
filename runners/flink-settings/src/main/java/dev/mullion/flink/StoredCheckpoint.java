package dev.mullion.flink;

import java.io.DataInputStream;
import java.io.IOException;
import java.util.Optional;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.MasterState;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.state.filesystem.AbstractFsCheckpointStorageAccess;
import org.apache.flink.runtime.state.filesystem.FsCompletedCheckpointStorageLocation;

/** Reads a checkpoint or savepoint without running its job. */
record StoredCheckpoint(CheckpointMetadata metadata, String location, Path folder) {
  static StoredCheckpoint at(String location) throws IOException {
    FsCompletedCheckpointStorageLocation found =
        AbstractFsCheckpointStorageAccess.resolveCheckpointPointer(location);
    try (DataInputStream in = new DataInputStream(found.getMetadataHandle().openInputStream())) {
      return new StoredCheckpoint(
          Checkpoints.loadCheckpointMetadata(in, loader(), found.getExternalPointer()),
          location,
          found.getExclusiveCheckpointDir());
    } catch (RuntimeException e) {
      throw new IOException("its _metadata is damaged: " + e.getMessage(), e);
    }
  }

  /** Empty if Mullion did not make it. */
  Optional<StateManifest> manifest() throws IOException {
    for (MasterState state : metadata.getMasterStates()) {
      if (state.name().equals(StateManifest.ID)) {
        return Optional.of(new StateManifest.Json().deserialize(state.version(), state.bytes()));
      }
    }
    return Optional.empty();
  }

  static ClassLoader loader() {
    return StoredCheckpoint.class.getClassLoader();
  }
}
