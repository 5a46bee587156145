package dev.mullion.s3;

import dev.mullion.storage.StoragePath;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.UploadPartCopyRequest;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;

/** An object that is sent in parts. Closing it before it is complete discards them. */
final class MultipartUpload implements Closeable {
  private final S3Requests store;
  private final StoragePath path;
  private final String id;
  private final List<CompletedPart> parts = new ArrayList<>();
  private boolean ended;

  MultipartUpload(S3Requests store, StoragePath path) throws IOException {
    this.store = store;
    this.path = path;
    this.id =
        store
            .send(
                path,
                s3 -> s3.createMultipartUpload(to -> to.bucket(path.bucket()).key(path.key())))
            .uploadId();
  }

  int parts() {
    return parts.size();
  }

  void add(RequestBody bytes) throws IOException {
    UploadPartRequest request =
        UploadPartRequest.builder()
            .bucket(path.bucket())
            .key(path.key())
            .uploadId(id)
            .partNumber(parts.size() + 1)
            .build();
    note(store.send(path, s3 -> s3.uploadPart(request, bytes)).eTag());
  }

  /** Adds the bytes of {@code source} from {@code start}, inclusive, to {@code end}, exclusive. */
  void copy(StoragePath source, long start, long end) throws IOException {
    UploadPartCopyRequest request =
        UploadPartCopyRequest.builder()
            .sourceBucket(source.bucket())
            .sourceKey(source.key())
            .copySourceRange("bytes=" + start + "-" + (end - 1))
            .destinationBucket(path.bucket())
            .destinationKey(path.key())
            .uploadId(id)
            .partNumber(parts.size() + 1)
            .build();
    note(store.send(path, s3 -> s3.uploadPartCopy(request)).copyPartResult().eTag());
  }

  private void note(String tag) {
    parts.add(CompletedPart.builder().partNumber(parts.size() + 1).eTag(tag).build());
  }

  void complete() throws IOException {
    store.send(
        path,
        s3 ->
            s3.completeMultipartUpload(
                request ->
                    request
                        .bucket(path.bucket())
                        .key(path.key())
                        .uploadId(id)
                        .multipartUpload(upload -> upload.parts(parts))));
    ended = true;
  }

  @Override
  public void close() throws IOException {
    if (!ended) {
      ended = true;
      store.send(
          path,
          s3 ->
              s3.abortMultipartUpload(to -> to.bucket(path.bucket()).key(path.key()).uploadId(id)));
    }
  }
}
