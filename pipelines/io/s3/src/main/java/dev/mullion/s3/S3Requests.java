package dev.mullion.s3;

import dev.mullion.storage.ObjectStorage.StoredObject;
import dev.mullion.storage.S3Store;
import dev.mullion.storage.StoragePath;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;

/** The requests to one store, with failures as {@link S3Failures} words them. Threads share it. */
final class S3Requests {
  /** S3 copies at most 5 GiB in one request, and a smaller one ends well within the timeout. */
  private static final long COPIED_PART_BYTES = 512L << 20;

  private final AwsCredentialsProvider credentials = DefaultCredentialsProvider.builder().build();
  private final S3Client client;

  S3Requests(S3Store store) {
    client = S3Clients.of(store, credentials);
  }

  /** Makes a request about {@code path}. The SDK tries a few times by itself. */
  <T> T send(StoragePath path, Function<S3Client, T> request) throws IOException {
    try {
      credentials.resolveCredentials();
    } catch (SdkException e) {
      throw S3Failures.noCredentials();
    }
    try {
      return request.apply(client);
    } catch (SdkException | UncheckedIOException e) {
      throw S3Failures.of(e, path);
    }
  }

  Optional<StoredObject> head(StoragePath path) throws IOException {
    try {
      return Optional.of(require(path));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  StoredObject require(StoragePath path) throws IOException {
    HeadObjectResponse head =
        send(path, s3 -> s3.headObject(request -> request.bucket(path.bucket()).key(path.key())));
    return new StoredObject(
        path, head.contentLength(), head.lastModified().toEpochMilli(), bare(head.eTag()));
  }

  List<StoredObject> list(StoragePath prefix) throws IOException {
    return send(
        prefix,
        s3 ->
            s3
                .listObjectsV2Paginator(
                    request ->
                        request
                            .bucket(prefix.bucket())
                            .prefix(prefix.key())
                            .encodingType(EncodingType.URL))
                .contents()
                .stream()
                .map(
                    object ->
                        new StoredObject(
                            StoragePath.of(prefix.store(), prefix.bucket(), object.key()),
                            object.size(),
                            object.lastModified().toEpochMilli(),
                            bare(object.eTag())))
                .toList());
  }

  void copy(StoredObject from, StoragePath to) throws IOException {
    StoragePath source = from.path();
    if (from.size() <= COPIED_PART_BYTES) {
      send(
          to,
          s3 ->
              s3.copyObject(
                  request ->
                      request
                          .sourceBucket(source.bucket())
                          .sourceKey(source.key())
                          .destinationBucket(to.bucket())
                          .destinationKey(to.key())));
      return;
    }
    try (MultipartUpload parts = new MultipartUpload(this, to)) {
      for (long start = 0; start < from.size(); start += COPIED_PART_BYTES) {
        parts.copy(source, start, Math.min(from.size(), start + COPIED_PART_BYTES));
      }
      parts.complete();
    }
  }

  void delete(StoragePath path) throws IOException {
    try {
      send(path, s3 -> s3.deleteObject(request -> request.bucket(path.bucket()).key(path.key())));
    } catch (NoSuchFileException gone) {
      // S3 itself calls this a success.
    }
  }

  /** Stores differ in where they put a tag in quotes. */
  static String bare(String tag) {
    return String.valueOf(tag).replace("\"", "");
  }
}
