package dev.mullion.s3;

import dev.mullion.storage.StoragePath;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.WritableByteChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;

/** Writes an object, which appears when this is closed, and never after a write has failed. */
final class ObjectUpload implements WritableByteChannel {
  private static final int FIRST_PART_BYTES = 8 << 20;

  /** An object has at most 10,000 parts, so they grow. That is room for over 400 GiB. */
  private static final int PARTS_OF_ONE_SIZE = 1_000;

  private final S3Requests store;
  private final StoragePath path;
  private final boolean onlyIfNew;
  private byte[] buffer = {};
  private int held;
  private @Nullable MultipartUpload upload;
  private boolean open = true;

  /** {@code onlyIfNew} is for an object of one part. */
  ObjectUpload(S3Requests store, StoragePath path, boolean onlyIfNew) {
    this.store = store;
    this.path = path;
    this.onlyIfNew = onlyIfNew;
  }

  @Override
  public int write(ByteBuffer bytes) throws IOException {
    if (!open) {
      throw new ClosedChannelException();
    }
    int partBytes =
        FIRST_PART_BYTES * (1 + (upload == null ? 0 : upload.parts() / PARTS_OF_ONE_SIZE));
    int count = Math.min(bytes.remaining(), partBytes - held);
    if (held + count > buffer.length) {
      buffer = Arrays.copyOf(buffer, Math.min(partBytes, 2 * (held + count)));
    }
    bytes.get(buffer, held, count);
    held += count;
    if (held == partBytes) {
      sendPart();
    }
    return count;
  }

  private void sendPart() throws IOException {
    try {
      if (upload == null) {
        upload = new MultipartUpload(store, path);
      }
      upload.add(heldBytes());
      held = 0;
    } catch (IOException e) {
      open = false;
      IOUtils.closeQuietly(upload);
      throw e;
    }
  }

  private void put() throws IOException {
    var request = PutObjectRequest.builder().bucket(path.bucket()).key(path.key());
    if (onlyIfNew) {
      request.ifNoneMatch("*");
    }
    try {
      store.send(path, s3 -> s3.putObject(request.build(), heldBytes()));
    } catch (NoSuchFileException conditionFailed) {
      throw onlyIfNew ? new FileAlreadyExistsException(path.toString()) : conditionFailed;
    }
  }

  /** The SDK asks for a new stream for each attempt. */
  private RequestBody heldBytes() {
    return RequestBody.fromContentProvider(
        () -> new ByteArrayInputStream(buffer, 0, held), held, "application/octet-stream");
  }

  @Override
  public boolean isOpen() {
    return open;
  }

  @Override
  public void close() throws IOException {
    if (!open) {
      return;
    }
    open = false;
    if (upload == null) {
      put();
      return;
    }
    try (MultipartUpload parts = upload) {
      if (held > 0) {
        parts.add(heldBytes());
      }
      parts.complete();
    }
  }
}
