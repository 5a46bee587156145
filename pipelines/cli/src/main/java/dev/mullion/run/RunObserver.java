package dev.mullion.run;

import dev.mullion.planner.JobPipeline;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.beam.sdk.metrics.MetricResults;

/** Tells of a run, as its summary file does. No two of its calls overlap. */
public interface RunObserver {
  /** How a run ended. */
  enum Ending {
    DONE,
    FAILED,
    INTERRUPTED
  }

  /** The files that it writes, which the job may not read or write. */
  default List<Path> outputs() {
    return List.of();
  }

  /** Adds whatever readers it needs to the pipeline, before that starts. */
  default void attach(JobPipeline pipeline, boolean onCluster) throws IOException {}

  /** Called about once a second during the run, and once more just before {@link #ended}. */
  default void progress(Summary summary, MetricResults metrics) throws IOException {}

  default void ended(Ending ending, Summary summary, Duration elapsed) throws IOException {}
}
