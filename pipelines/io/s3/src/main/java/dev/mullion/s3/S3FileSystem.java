package dev.mullion.s3;

import dev.mullion.storage.ObjectStorage;
import dev.mullion.storage.ObjectStorage.StoredObject;
import dev.mullion.storage.S3Store;
import dev.mullion.storage.StoragePath;
import java.io.IOException;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.beam.sdk.io.FileSystem;
import org.apache.beam.sdk.io.fs.CreateOptions;
import org.apache.beam.sdk.io.fs.MatchResult;
import org.apache.beam.sdk.io.fs.MoveOptions;

/**
 * S3 for Beam. A spec is a {@link StoragePath#spec}, and its only wildcard is a final {@link
 * ObjectStorage#ANY_REST}: Mullion matches globs itself, by the same rules as on a disk.
 *
 * <p>Beam's own module takes one endpoint for the whole process, writes its credentials into the
 * job's options, and does not notice an object that is replaced between two reads.
 */
final class S3FileSystem extends FileSystem<S3Resource> {
  private final Map<S3Store, S3Requests> stores = new ConcurrentHashMap<>();

  @Override
  protected List<MatchResult> match(List<String> specs) throws IOException {
    List<MatchResult> results = new ArrayList<>();
    for (String spec : specs) {
      List<MatchResult.Metadata> found = find(spec).stream().map(S3FileSystem::metadata).toList();
      results.add(MatchResult.create(MatchResult.Status.OK, found));
    }
    return results;
  }

  private List<StoredObject> find(String spec) throws IOException {
    if (spec.endsWith(ObjectStorage.ANY_REST)) {
      var prefix =
          new StoragePath(spec.substring(0, spec.length() - ObjectStorage.ANY_REST.length()));
      return storeOf(prefix).list(prefix);
    }
    StoragePath path = new StoragePath(spec);
    return storeOf(path).head(path).stream().toList();
  }

  private static MatchResult.Metadata metadata(StoredObject object) {
    return MatchResult.Metadata.builder()
        .setResourceId(new S3Resource(object.path()))
        .setSizeBytes(object.size())
        .setLastModifiedMillis(object.modifiedMillis())
        .setChecksum(object.tag())
        .setIsReadSeekEfficient(true)
        .build();
  }

  @Override
  protected WritableByteChannel create(S3Resource object, CreateOptions options) {
    return new ObjectUpload(storeOf(object.path()), object.path(), options.expectFileToNotExist());
  }

  @Override
  protected ReadableByteChannel open(S3Resource object) throws IOException {
    S3Requests store = storeOf(object.path());
    return new ObjectChannel(store, store.require(object.path()));
  }

  @Override
  protected void copy(List<S3Resource> from, List<S3Resource> to) throws IOException {
    for (int i = 0; i < from.size(); i++) {
      S3Requests store = storeOf(to.get(i).path());
      store.copy(store.require(from.get(i).path()), to.get(i).path());
    }
  }

  @Override
  protected void rename(List<S3Resource> from, List<S3Resource> to, MoveOptions... options)
      throws IOException {
    if (options.length > 0) {
      // Beam then filters the files itself, and asks again without options.
      throw new UnsupportedOperationException("S3 has no options for a move");
    }
    copy(from, to);
    delete(from);
  }

  @Override
  protected void delete(Collection<S3Resource> objects) throws IOException {
    for (S3Resource object : objects) {
      storeOf(object.path()).delete(object.path());
    }
  }

  @Override
  protected S3Resource matchNewResource(String spec, boolean isDirectory) {
    StoragePath path = new StoragePath(spec);
    return new S3Resource(isDirectory ? path.resolve("") : path);
  }

  @Override
  protected String getScheme() {
    return S3Resource.SCHEME;
  }

  private S3Requests storeOf(StoragePath path) {
    return stores.computeIfAbsent(path.store(), S3Requests::new);
  }
}
