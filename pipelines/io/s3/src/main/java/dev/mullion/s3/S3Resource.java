package dev.mullion.s3;

import dev.mullion.storage.StoragePath;
import org.apache.beam.sdk.io.fs.ResolveOptions;
import org.apache.beam.sdk.io.fs.ResourceId;

/** An object, or a folder if its path ends in a slash. */
record S3Resource(StoragePath path) implements ResourceId {
  static final String SCHEME = "s3";

  @Override
  public ResourceId resolve(String other, ResolveOptions options) {
    boolean folder = options.equals(ResolveOptions.StandardResolveOptions.RESOLVE_DIRECTORY);
    StoragePath inside = path.resolve(other);
    return new S3Resource(folder ? inside.resolve("") : inside);
  }

  @Override
  public ResourceId getCurrentDirectory() {
    return new S3Resource(path.folder());
  }

  @Override
  public String getScheme() {
    return SCHEME;
  }

  @Override
  public String getFilename() {
    return path.fileName();
  }

  @Override
  public boolean isDirectory() {
    return path.fileName().isEmpty();
  }

  @Override
  public String toString() {
    return path.spec();
  }
}
