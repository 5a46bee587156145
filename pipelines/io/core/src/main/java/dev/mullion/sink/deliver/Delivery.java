package dev.mullion.sink.deliver;

import dev.mullion.job.Causes;
import dev.mullion.job.Redactor;
import dev.mullion.job.RunException;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.row.Rejected;
import dev.mullion.sink.Result;
import dev.mullion.sink.SinkContext;
import dev.mullion.transforms.event.EventStream;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PCollection;

/**
 * Gets every result to a {@link Destination} at least once, rejects it, or fails the job.
 *
 * <p>A bundle ends only when all its results have been taken, and a checkpoint waits for the
 * bundle. So a slow destination slows the sources, and a job that fails here resumes before the
 * first result that was not taken.
 *
 * @param label names the destination in messages
 * @param batchSize the most results in one send
 * @param patience how long one batch is retried
 */
public record Delivery(String label, int batchSize, Duration patience, Redactor redactor)
    implements Serializable {
  /** The setting that gives the patience. */
  public static final String RETRY_FOR = "retry_for";

  /** Takes {@code retry_for} from {@code settings}. */
  public static Delivery of(String label, int batchSize, Settings settings, SinkContext context) {
    // Both are well inside the ten minutes after which Flink gives up on a checkpoint.
    Duration usual = Duration.ofMinutes(context.live() ? 5 : 1);
    Duration patience = settings.find(RETRY_FOR).map(Setting::positiveDuration).orElse(usual);
    return new Delivery(label, batchSize, patience, context.redactor());
  }

  /**
   * Opens and closes a connection, so that a wrong name or login fails before any work is done. A
   * destination that is only away is waited for.
   */
  public void probe(Destination destination) {
    // A run that is being prepared holds up the process's end, so Ctrl-C must end the wait.
    Thread hook = new Thread(Thread.currentThread()::interrupt, "mullion-stop-waiting");
    Runtime.getRuntime().addShutdownHook(hook);
    try (RetryingWriter writer = new RetryingWriter(this, destination)) {
      writer.connect();
    } finally {
      try {
        Runtime.getRuntime().removeShutdownHook(hook);
      } catch (IllegalStateException shuttingDown) {
        // It has run.
      }
    }
  }

  /** Work on a destination that needs no connection. It throws as a connection's send does. */
  public interface Task {
    void run() throws Exception;
  }

  /** Runs {@code task} until it succeeds, or else fails the job. */
  public void retry(Task task) {
    try (RetryingWriter writer = new RetryingWriter(this, () -> batch -> task.run())) {
      writer.run(connection -> connection.send(List.of()));
    } catch (RefusedRowsException e) {
      throw failure("", String.valueOf(e.getMessage()));
    }
  }

  /**
   * Runs {@code task} where there is no time to wait, and words a failure as {@link #retry} does.
   */
  public void tryOnce(Task task) {
    try {
      task.run();
    } catch (Exception e) {
      throw failure("", Causes.explain(e));
    }
  }

  /** Writes the results. One that the destination can never take fails the job. */
  public void write(EventStream<Result> results, String name, Destination destination) {
    deliver(results, name, new DeliverFn(this, destination, null));
  }

  /** Writes the results, and returns those that the destination can never take. */
  public PCollection<Rejected> writeOrReject(
      EventStream<Result> results, Destination destination, Undeliverable undeliverable) {
    return deliver(results, undeliverable.sink(), new DeliverFn(this, destination, undeliverable));
  }

  /** Has no cause, since a client library's message may hold a secret and runners log causes. */
  RunException failure(String when, String problem) {
    return new RunException("cannot write to " + label + when + ": " + redactor.scrub(problem));
  }

  private static PCollection<Rejected> deliver(
      EventStream<Result> results, String name, DeliverFn delivering) {
    return results.batches().apply(name, ParDo.of(delivering)).setCoder(Rejected.coder());
  }
}
