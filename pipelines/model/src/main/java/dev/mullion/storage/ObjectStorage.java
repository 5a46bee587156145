package dev.mullion.storage;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.beam.sdk.io.FileSystems;
import org.apache.beam.sdk.io.fs.CreateOptions;
import org.apache.beam.sdk.io.fs.EmptyMatchTreatment;
import org.apache.beam.sdk.io.fs.MatchResult;
import org.apache.beam.sdk.io.fs.ResourceId;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.util.MimeTypes;

/** What Mullion asks of an object store, through Beam's {@link FileSystems}. */
public final class ObjectStorage {
  /** Ends a spec that stands for every object whose key begins with the rest. */
  public static final String ANY_REST = "**";

  static {
    // Beam does this when a pipeline is made, but a job's files are checked before that.
    FileSystems.registerFileSystemsOnce(PipelineOptionsFactory.create());
  }

  /**
   * An object as it was when the store was asked.
   *
   * @param tag changes whenever the content does
   */
  public record StoredObject(StoragePath path, long size, long modifiedMillis, String tag) {}

  private ObjectStorage() {}

  public static Optional<StoredObject> find(StoragePath path) throws IOException {
    boolean namesNoObject = path.key().isEmpty() || path.spec().endsWith(ANY_REST);
    return namesNoObject ? Optional.empty() : match(path.spec()).stream().findFirst();
  }

  /** The objects whose keys begin with that of {@code prefix}, at any depth. */
  public static List<StoredObject> list(StoragePath prefix) throws IOException {
    return match(prefix.spec() + ANY_REST);
  }

  /**
   * Reads the object as it is now. If it is replaced or removed later, a read either still gives
   * the old bytes or throws {@link java.nio.file.NoSuchFileException}.
   */
  public static SeekableByteChannel open(StoragePath path) throws IOException {
    return (SeekableByteChannel) FileSystems.open(resource(path));
  }

  static OutputStream create(StoragePath path) throws IOException {
    return Channels.newOutputStream(FileSystems.create(resource(path), MimeTypes.BINARY));
  }

  /**
   * Creates a small object in one request.
   *
   * @throws java.nio.file.FileAlreadyExistsException if there is one of that name
   */
  public static void createNew(StoragePath path, byte[] content) throws IOException {
    CreateOptions onlyIfNew =
        CreateOptions.StandardCreateOptions.builder()
            .setMimeType(MimeTypes.BINARY)
            .setExpectFileToNotExist(true)
            .build();
    try (OutputStream out =
        Channels.newOutputStream(FileSystems.create(resource(path), onlyIfNew))) {
      out.write(content);
    }
  }

  /** Stores a file of this machine, whole or not at all. */
  public static void upload(Path file, StoragePath to) throws IOException {
    // Closing publishes the object, so it must not happen after a failure.
    OutputStream out = create(to);
    Files.copy(file, out);
    out.close();
  }

  /** Each target changes at once from its old content to its new, though not all together. */
  public static void copy(List<StoragePath> from, List<StoragePath> to) throws IOException {
    FileSystems.copy(resources(from), resources(to));
  }

  /** Removes those of the objects that exist. */
  public static void delete(List<StoragePath> paths) throws IOException {
    FileSystems.delete(resources(paths));
  }

  private static List<StoredObject> match(String spec) throws IOException {
    MatchResult found = FileSystems.match(spec, EmptyMatchTreatment.ALLOW);
    return found.metadata().stream()
        .map(
            object ->
                new StoredObject(
                    new StoragePath(object.resourceId().toString()),
                    object.sizeBytes(),
                    object.lastModifiedMillis(),
                    String.valueOf(object.checksum())))
        .toList();
  }

  private static List<ResourceId> resources(List<StoragePath> paths) {
    return paths.stream().map(ObjectStorage::resource).toList();
  }

  private static ResourceId resource(StoragePath path) {
    return FileSystems.matchNewResource(path.spec(), /* isDirectory= */ false);
  }
}
