package dev.mullion.flink;

import dev.mullion.storage.ObjectStorage;
import dev.mullion.storage.ObjectStorage.StoredObject;
import dev.mullion.storage.S3Store;
import dev.mullion.storage.StoragePath;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.NoSuchFileException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.fs.BlockLocation;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.FileSystemFactory;
import org.apache.flink.core.fs.FileSystemKind;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.plugin.PluginManager;

/**
 * One bucket, for the checkpoints of embedded Flink, which has no plugins. It is reached as the
 * job's files are. A folder exists while an object is in it.
 */
final class ObjectFileSystem extends FileSystem {
  private record Factory(S3Store store) implements FileSystemFactory, PluginManager {
    @Override
    public String getScheme() {
      return "s3";
    }

    @Override
    public FileSystem create(URI uri) {
      return new ObjectFileSystem(store, uri.getAuthority());
    }

    @Override
    public <P> Iterator<P> load(Class<P> service) {
      return Stream.of(this).filter(service::isInstance).map(service::cast).iterator();
    }
  }

  private record Entry(Path getPath, boolean isDir, long getLen, long getModificationTime)
      implements FileStatus {
    @Override
    public long getBlockSize() {
      return getLen;
    }

    @Override
    public short getReplication() {
      return 1;
    }

    @Override
    public long getAccessTime() {
      return 0;
    }
  }

  private final S3Store store;
  private final String bucket;

  private ObjectFileSystem(S3Store store, String bucket) {
    this.store = store;
    this.bucket = bucket;
  }

  /** Makes {@code s3://} mean {@code store} to the Flink in this process. */
  static void install(S3Store store, Configuration configuration) {
    FileSystem.initialize(configuration, new Factory(store));
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    Optional<StoredObject> object = ObjectStorage.find(objectAt(path));
    if (object.isPresent()) {
      return new Entry(path, false, object.get().size(), object.get().modifiedMillis());
    }
    if (inside(path).isEmpty()) {
      throw new FileNotFoundException(path.toString());
    }
    return new Entry(path, true, 0, 0);
  }

  @Override
  public FileStatus[] listStatus(Path folder) throws IOException {
    int start = objectAt(folder).resolve("").key().length();
    Map<String, FileStatus> entries = new TreeMap<>();
    for (StoredObject object : inside(folder)) {
      String[] parts = object.path().key().substring(start).split("/", 2);
      if (!parts[0].isEmpty()) {
        Path path = new Path(folder, parts[0]);
        entries.put(
            parts[0], new Entry(path, parts.length > 1, object.size(), object.modifiedMillis()));
      }
    }
    return entries.values().toArray(FileStatus[]::new);
  }

  @Override
  public FSDataInputStream open(Path path) throws IOException {
    try {
      return new ObjectStreams.Input(ObjectStorage.open(objectAt(path)));
    } catch (NoSuchFileException e) {
      throw new FileNotFoundException(path.toString());
    }
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    return open(path);
  }

  @Override
  public FSDataOutputStream create(Path path, WriteMode mode) throws IOException {
    if (mode == WriteMode.NO_OVERWRITE && objectAt(path).exists()) {
      throw new IOException(path + " exists already");
    }
    return new ObjectStreams.Output(objectAt(path).create());
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    if (objectAt(path).exists()) {
      objectAt(path).delete();
    } else if (recursive) {
      ObjectStorage.delete(inside(path).stream().map(StoredObject::path).toList());
    }
    return true;
  }

  @Override
  public boolean mkdirs(Path path) {
    return true;
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    ObjectStorage.copy(List.of(objectAt(from)), List.of(objectAt(to)));
    return delete(from, false);
  }

  @Override
  public BlockLocation[] getFileBlockLocations(FileStatus file, long start, long length) {
    return new BlockLocation[0];
  }

  @Override
  public URI getUri() {
    return URI.create(StoragePath.S3 + bucket + "/");
  }

  @Override
  public Path getWorkingDirectory() {
    return new Path(getUri());
  }

  @Override
  public Path getHomeDirectory() {
    return getWorkingDirectory();
  }

  @Override
  public boolean isDistributedFS() {
    return true;
  }

  @SuppressWarnings({
    "MissingOverride",
    "UnusedMethod",
    "EffectivelyPrivate"
  }) // Flink 2 has no such method.
  public FileSystemKind getKind() {
    return FileSystemKind.OBJECT_STORE;
  }

  private List<StoredObject> inside(Path folder) throws IOException {
    return ObjectStorage.list(objectAt(folder).resolve(""));
  }

  private StoragePath objectAt(Path path) {
    return StoragePath.of(store, bucket, StringUtils.strip(path.getPath(), "/"));
  }
}
