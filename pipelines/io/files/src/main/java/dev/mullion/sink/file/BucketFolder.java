package dev.mullion.sink.file;

import static java.util.Objects.requireNonNull;

import dev.mullion.scratch.ScratchFolder;
import dev.mullion.sink.spool.Spool;
import dev.mullion.sink.spool.SpooledRow;
import dev.mullion.storage.ObjectStorage;
import dev.mullion.storage.ObjectStorage.StoredObject;
import dev.mullion.storage.StoragePath;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Output in S3, which is staged under a hidden prefix and then copied within the store. */
final class BucketFolder implements OutputFolder {
  private static final String STAGING = ".mullion-scratch-";

  /** A store has no locks, so only its age shows that a killed run left an object. */
  private static final Duration ABANDONED_AFTER = Duration.ofDays(7);

  private final StoragePath folder;
  private final OutputNames names;
  private final StoragePath staging;
  private volatile @Nullable ScratchFolder local;
  private boolean mayHaveStaged;

  BucketFolder(StoragePath folder, OutputNames names) {
    this.folder = folder.resolve("");
    this.names = names;
    this.staging = folder.resolve(STAGING + UUID.randomUUID() + "/");
  }

  @Override
  public List<Path> claimed() {
    return names.isPartitioned()
        ? List.of(folder.toPath())
        : names.in(SpooledRow.UNPARTITIONED).stream()
            .map(name -> folder.resolve(name).toPath())
            .toList();
  }

  @Override
  public Optional<String> objection() {
    return Optional.empty();
  }

  /** It lists, writes and so finds a wrong bucket or login before any work is done. */
  @Override
  public synchronized Path prepare() throws IOException {
    long abandonedBefore = Instant.now().minus(ABANDONED_AFTER).toEpochMilli();
    ObjectStorage.delete(
        ObjectStorage.list(folder.resolve(STAGING)).stream()
            .filter(object -> object.modifiedMillis() < abandonedBefore)
            .map(StoredObject::path)
            .toList());
    Spool.mark(staging);
    mayHaveStaged = true;
    local = ScratchFolder.temporary();
    return local.path();
  }

  @Override
  public Spool spool(String output, boolean sorted, boolean onCluster) {
    return onCluster
        ? new Spool(staging, output, sorted)
        : Spool.in(requireNonNull(local), output, sorted);
  }

  @Override
  public void stage(Map<String, Path> files) throws IOException {
    for (Path file : files.values()) {
      ObjectStorage.upload(file, stagedCopyOf(file));
    }
  }

  @Override
  public synchronized void publish(Map<String, Path> files) throws IOException {
    List<StoragePath> stale = new ArrayList<>();
    if (names.mayHaveStale()) {
      for (StoredObject object : ObjectStorage.list(folder.resolve(names.commonPrefix()))) {
        String name = object.path().key().substring(folder.key().length());
        if (names.isOwn(name) && !files.containsKey(name)) {
          stale.add(object.path());
        }
      }
    }
    ObjectStorage.copy(
        files.values().stream().map(this::stagedCopyOf).toList(),
        files.keySet().stream().map(folder::resolve).toList());
    ObjectStorage.delete(stale);
  }

  @Override
  public synchronized void close() throws IOException {
    IOUtils.close(local);
    if (mayHaveStaged) {
      mayHaveStaged = false;
      ObjectStorage.delete(ObjectStorage.list(staging).stream().map(StoredObject::path).toList());
    }
  }

  private StoragePath stagedCopyOf(Path file) {
    return staging.resolve(String.valueOf(file.getFileName()));
  }
}
