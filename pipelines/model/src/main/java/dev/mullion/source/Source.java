package dev.mullion.source;

import dev.mullion.row.Rejected;
import dev.mullion.row.Row;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventStream;
import dev.mullion.transforms.event.Timing;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.metrics.MetricResults;
import org.apache.beam.sdk.values.PCollection;

/**
 * Where a job's events come from.
 *
 * <p>An implementation has a constructor that takes its {@code Settings} and a {@link
 * SourceContext}, refuses wrong settings and touches nothing, and one line in {@code Connectors}.
 * Unless a method says otherwise, it is called where the job is launched. The planner does the
 * counting, and decides what becomes of rejected rows.
 */
public interface Source {
  /**
   * A source's part of a pipeline. The rejected rows are in the global window, with their coder.
   */
  record Output(EventStream<Row> events, PCollection<Rejected> rejected) {}

  /**
   * Where a run takes up a source, in epoch milliseconds of event time.
   *
   * @param missingBefore events before this time may never reach the job, because of {@code start}
   *     or retention; {@link Event#MIN_TIME} if this run skips none
   * @param readBefore the events that the checkpoint has consumed are all before this time, so a
   *     step that is new lacks them; {@link Event#MIN_TIME} if it has consumed none
   */
  record Start(long missingBefore, long readBefore) {}

  /** Receives records in the order in which they arrived. */
  interface Visitor {
    /** Takes an event, and returns whether to go on. */
    boolean event(Event<Row> event);

    void rejected(Rejected record);
  }

  /** What the source promises about its events' order and end. */
  Timing timing();

  /**
   * The source's time field and declared types. It is asked before the steps are read, and so
   * before {@link #check}: it comes from the settings alone.
   */
  default SourceSchema schema() {
    return SourceSchema.UNKNOWN;
  }

  /** Whether it streams from a pipe, such as {@code tail -f}, which may end or may not. */
  default boolean followsPipe() {
    return false;
  }

  /** A phrase for {@code explain} that holds no secret: "the file orders.csv, timed by ts". */
  String describe();

  /** How far the watermark trails the highest event time, if the job states it. */
  default Optional<Duration> lag() {
    return Optional.empty();
  }

  /**
   * Looks, cheaply, for what would fail the run: a missing file, a header without a named field.
   * Both {@code check} and {@code run} call it, before any method below.
   *
   * @return the fields of a whole row, if they can be known now
   */
  default Optional<List<String>> check(Demand demand) {
    return Optional.empty();
  }

  /**
   * Looks for what only a run that starts anew needs, such as a history's files. The {@code check}
   * command calls it; a run leaves it to {@link #start}, which knows whether it resumes.
   */
  default void checkFirstRun(Demand demand) {}

  /**
   * Whether the input has records and none of its recent ones has this field. It may ask the
   * servers, so only a run calls it, before {@link #start}.
   */
  default boolean recentlyLacks(String field) {
    return false;
  }

  /** Called if the workers are on a cluster, to refuse what they cannot read, such as stdin. */
  default void checkForCluster() {}

  /** The files that the source reads, which no sink may overwrite. */
  default List<Path> inputs() {
    return List.of();
  }

  /**
   * Fixes where the run begins, and refuses a checkpoint that is of another input. A run calls it
   * once, before {@link #read}.
   *
   * @param saved what each of the source's readers saved in the checkpoint that the run resumes
   *     from; empty if the source starts anew
   * @return empty if the source skips nothing, and cannot tell how far it had been read
   */
  default Optional<Start> start(Demand demand, List<String> saved) {
    return Optional.empty();
  }

  /**
   * Adds the source to {@code pipeline}. Flink's savepoints hold the transforms' names, so each
   * must be fixed and begin with {@code name}.
   */
  Output read(Pipeline pipeline, String name, Demand demand);

  /** Names records by the part and offset of their positions. Called after read or scan. */
  PartOrigins origins();

  /** Reads what is there now, in arrival order, with no pipeline. */
  void scan(Demand demand, Visitor visitor);

  /** A phrase for the status line, such as how far behind the source is, from the run's metrics. */
  default Optional<String> status(MetricResults metrics) {
    return Optional.empty();
  }
}
