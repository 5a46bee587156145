package dev.mullion.s3;

import dev.mullion.storage.ObjectStorage.StoredObject;
import dev.mullion.storage.StoragePath;
import dev.mullion.storage.StoreException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.NoSuchFileException;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;

/**
 * Reads one version of an object, in ranges. A range is small after a seek, so that a reader of a
 * few columns fetches little else, and each that follows on from the last is larger.
 */
final class ObjectChannel implements SeekableByteChannel {
  private static final int SMALLEST_RANGE = 256 << 10;
  private static final int LARGEST_RANGE = 32 << 20;

  /** A store closes a connection that a slow reader leaves idle. */
  private static final int MOST_ATTEMPTS = 4;

  private final S3Requests store;
  private final StoredObject object;
  private long position;
  private boolean open = true;

  private @Nullable ResponseInputStream<GetObjectResponse> range;
  private long rangePosition;
  private long rangeEnd;
  private long rangeBytes;

  ObjectChannel(S3Requests store, StoredObject object) {
    this.store = store;
    this.object = object;
  }

  @Override
  public int read(ByteBuffer into) throws IOException {
    if (!open) {
      throw new ClosedChannelException();
    }
    if (position >= object.size()) {
      return IOUtils.EOF;
    }
    for (int attempt = 1; into.hasRemaining(); attempt++) {
      ResponseInputStream<GetObjectResponse> in = rangeAtPosition(into.remaining());
      try {
        in.skipNBytes(position - rangePosition);
        int count = fill(into, in, (int) Math.min(into.remaining(), rangeEnd - position));
        position += count;
        rangePosition = position;
        return count;
      } catch (IOException | SdkException broken) {
        dropRange();
        if (attempt == MOST_ATTEMPTS) {
          throw S3Failures.of(broken, object.path());
        }
      }
    }
    return 0;
  }

  private static int fill(ByteBuffer into, ResponseInputStream<?> in, int most) throws IOException {
    byte[] bytes = into.hasArray() ? into.array() : new byte[Math.min(most, SMALLEST_RANGE)];
    int start = into.hasArray() ? into.arrayOffset() + into.position() : 0;
    int count = in.read(bytes, start, Math.min(most, bytes.length - start));
    if (count < 0) {
      throw new EOFException();
    }
    if (into.hasArray()) {
      into.position(into.position() + count);
    } else {
      into.put(bytes, 0, count);
    }
    return count;
  }

  private ResponseInputStream<GetObjectResponse> rangeAtPosition(int wanted) throws IOException {
    boolean near = position >= rangePosition && position - rangePosition < SMALLEST_RANGE;
    if (range != null && near && position < rangeEnd) {
      return range;
    }
    dropRange();
    rangeBytes = Math.min(LARGEST_RANGE, Math.max(near ? 4 * rangeBytes : 0, SMALLEST_RANGE));
    rangePosition = position;
    rangeEnd = Math.min(object.size(), position + Math.max(rangeBytes, wanted));
    StoragePath path = object.path();
    GetObjectRequest request =
        GetObjectRequest.builder()
            .bucket(path.bucket())
            .key(path.key())
            .range("bytes=" + position + "-" + (rangeEnd - 1))
            .build();
    ResponseInputStream<GetObjectResponse> opened = store.send(path, s3 -> s3.getObject(request));
    GetObjectResponse answer = opened.response();
    if (!S3Requests.bare(answer.eTag()).equals(object.tag())) {
      opened.abort();
      throw new NoSuchFileException(path.toString(), null, "replaced while it was read");
    }
    if (position > 0 && answer.contentRange() == null) {
      opened.abort();
      throw new StoreException("the store cannot send a part of an object", false);
    }
    range = opened;
    return opened;
  }

  /** A connection whose range was read to its end serves the next request. */
  private void dropRange() {
    if (range != null) {
      if (rangePosition < rangeEnd) {
        range.abort();
      }
      IOUtils.closeQuietly(range);
      range = null;
    }
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public SeekableByteChannel position(long newPosition) {
    position = newPosition;
    return this;
  }

  @Override
  public long size() {
    return object.size();
  }

  @Override
  public int write(ByteBuffer bytes) {
    throw new NonWritableChannelException();
  }

  @Override
  public SeekableByteChannel truncate(long size) {
    throw new NonWritableChannelException();
  }

  @Override
  public boolean isOpen() {
    return open;
  }

  @Override
  public void close() {
    open = false;
    dropRange();
  }
}
