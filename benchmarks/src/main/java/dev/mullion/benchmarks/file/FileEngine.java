package dev.mullion.benchmarks.file;

import dev.mullion.benchmarks.harness.MeasuredProcess;
import dev.mullion.benchmarks.harness.Trial;
import java.io.IOException;
import java.nio.file.Path;

/** Something that can do a {@link FileJob} in a process of its own. */
public interface FileEngine {
  /** The folder that the results go in, in any number of files. */
  static Path output(Trial run) {
    return run.scratch().resolve("out");
  }

  /** Starts the process. By default it is a JVM that calls {@link #runHere}. */
  default MeasuredProcess start(FileJob job, String heap, Trial run) throws IOException {
    return run.fork(heap);
  }

  void runHere(FileJob job, Trial run) throws Exception;

  default boolean writesHeader() {
    return false;
  }
}
