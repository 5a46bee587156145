package dev.mullion.source.file;

import dev.mullion.fixtures.SampleFolder;

/** A folder of files, and file sources that read them. */
public final class SampleFiles extends SampleFolder {
  public FileSource source(String yaml) {
    return new FileSource(settings(yaml), CONTEXT);
  }

  /** Checks a source and reads its whole rows. */
  public Scanned scan(String yaml, String... named) {
    return scan(source(yaml), demand(true, named));
  }
}
