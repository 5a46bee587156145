package dev.mullion.s3;

import java.util.List;
import org.apache.beam.sdk.io.FileSystem;
import org.apache.beam.sdk.io.FileSystemRegistrar;
import org.apache.beam.sdk.options.PipelineOptions;

/** Gives Beam the scheme {@code s3}. Every job runs this, so it loads nothing of the AWS SDK. */
public final class S3Registrar implements FileSystemRegistrar {
  @Override
  public Iterable<FileSystem<?>> fromOptions(PipelineOptions options) {
    return List.of(new S3FileSystem());
  }
}
