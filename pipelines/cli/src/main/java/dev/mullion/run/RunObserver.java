package dev.mullion.run;

import dev.mullion.planner.JobPipeline;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.beam.sdk.metrics.MetricResults;

/** Keeps a file that tells of a run, such as its summary. No two of its calls overlap. */
public interface RunObserver {
  /** How a run ended. */
  enum Ending {
    DONE,
    FAILED,
    INTERRUPTED
  }

  /** The file, which may not be one that the job reads or writes. */
  Path output();

  /** Adds whatever readers it needs to the pipeline, before that starts. */
  default void attach(JobPipeline pipeline, boolean onCluster) throws IOException {}

  /** Called about once a second during the run, and once more just before {@link #ended}. */
  default void progress(Summary summary, MetricResults metrics) throws IOException {}

  void ended(Ending ending, Summary summary, Duration elapsed) throws IOException;
}
