package dev.mullion.sink;

import dev.mullion.transforms.event.EventStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Where a job's rows go.
 *
 * <p>An implementation has a constructor that takes its {@code Settings} and a {@link SinkContext},
 * refuses wrong settings and touches nothing, and one line in {@code Connectors} or a {@link
 * SinkProvider}. Its methods are called where the job is launched, in the order below. The planner
 * applies {@code emit_from} and counts the rows.
 */
public interface Sink {
  /** Which results a sink is given. */
  enum Reads {
    /** Each result once, when it is final. */
    FINAL_ROWS,
    /** Every pane, retractions included. */
    EVERY_PANE,
    /** Every pane, and a {@link Result.Change#DROP} for each that did not reach the sink. */
    EVERY_CHANGE
  }

  Reads reads();

  /** A phrase that holds no secret, for messages and the summary: "totals.csv". */
  String describe();

  /**
   * Whether each row becomes visible once, when a checkpoint holds it. The run must then make
   * checkpoints, and no crash can contradict a row.
   */
  default boolean isExactlyOnce() {
    return false;
  }

  /** The files or folders written. The planner refuses one that is an input or another sink's. */
  default List<Path> outputs() {
    return List.of();
  }

  /**
   * Whether it asks for {@link Feed#ids}. If no sink does, sources spare the work of making them.
   */
  default boolean writesIds() {
    return true;
  }

  /** The fields by which it keeps only the latest row, if it does not go by {@code result_id}. */
  default List<String> rowKey() {
    return List.of();
  }

  /** Refuses rows that this sink cannot hold, with a {@code JobException}. Touches nothing. */
  default void check(Feed feed) {}

  /** Called if the workers are on a cluster, to refuse what they cannot write. */
  default void checkForCluster() {}

  /** Makes ready for a run: creates a staging folder, or a table. */
  default void prepare(Feed feed) throws IOException {}

  /**
   * Adds the writing to the pipeline. Flink's savepoints hold the transforms' names, so each must
   * be fixed and begin with {@code name}.
   */
  void write(EventStream<Result> results, String name, Feed feed);

  /**
   * Does all that can fail before the output is published, such as sorting into a staged file.
   * Called once the pipeline has succeeded.
   */
  default void finish() throws IOException {}

  /** Publishes the output. Called once every sink has finished. */
  default void commit() throws IOException {}

  /**
   * Removes what was staged, after a failure or Ctrl-C. It may be called from another thread, while
   * workers still write, and after {@link #prepare} failed or {@link #commit} succeeded.
   */
  default void abort() throws IOException {}
}
