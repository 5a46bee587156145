package dev.mullion.storage;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A file or folder on a disk or in S3, which means the same on every machine of a job.
 *
 * @param spec an absolute path, or {@code s3://[STORE@]bucket/key}. Beam keeps one file system for
 *     each scheme in a process, so an object's name carries its {@link S3Store}. Two jobs in one
 *     process can then use two stores.
 */
public record StoragePath(String spec) implements Serializable {
  public static final String S3 = "s3://";

  public static StoragePath of(Path path) {
    return new StoragePath(path.toAbsolutePath().toString());
  }

  public static StoragePath of(S3Store store, String bucket, String key) {
    return new StoragePath(S3 + store.qualifier() + bucket + "/" + key);
  }

  public boolean isObject() {
    return spec.startsWith(S3);
  }

  /**
   * The path on the disk. For an object it is a stand-in, which serves only to tell whether two
   * places overlap.
   */
  public Path toPath() {
    return Path.of(toString());
  }

  /** An object's store. */
  public S3Store store() {
    return S3Store.ofQualifier(spec.substring(S3.length(), bucketStart()));
  }

  /** An object's bucket. */
  public String bucket() {
    return spec.substring(bucketStart(), keyStart() - 1);
  }

  /** An object's key, which is empty for the top of its bucket. */
  public String key() {
    return spec.substring(keyStart());
  }

  /** The last part of the path. */
  public String fileName() {
    return spec.substring(spec.lastIndexOf('/') + 1);
  }

  /** The folder that holds this. */
  public StoragePath folder() {
    return new StoragePath(spec.substring(0, spec.lastIndexOf('/') + 1));
  }

  /** What has the path {@code relative} inside this folder. */
  public StoragePath resolve(String relative) {
    return new StoragePath(spec + (spec.endsWith("/") ? "" : "/") + relative);
  }

  /**
   * Reads the file from its start.
   *
   * @throws java.nio.file.NoSuchFileException if there is none
   */
  public InputStream open() throws IOException {
    return isObject()
        ? Channels.newInputStream(ObjectStorage.open(this))
        : Files.newInputStream(toPath());
  }

  /** Writes the file anew. An object appears, whole, only when the stream is closed. */
  public OutputStream create() throws IOException {
    return isObject() ? ObjectStorage.create(this) : Files.newOutputStream(toPath());
  }

  public boolean exists() throws IOException {
    return isObject() ? ObjectStorage.find(this).isPresent() : Files.exists(toPath());
  }

  /** Removes the file, if it exists. */
  public void delete() throws IOException {
    if (isObject()) {
      ObjectStorage.delete(List.of(this));
    } else {
      Files.deleteIfExists(toPath());
    }
  }

  /** The path as a user would write it. */
  @Override
  public String toString() {
    return isObject() ? S3 + spec.substring(bucketStart()) : spec;
  }

  private int keyStart() {
    return spec.indexOf('/', S3.length()) + 1;
  }

  private int bucketStart() {
    return Math.max(S3.length(), spec.lastIndexOf('@', keyStart() - 1) + 1);
  }
}
