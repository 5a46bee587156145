package dev.mullion.flink;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.apache.beam.runners.core.metrics.MetricsContainerStepMap;
import org.apache.beam.runners.flink.metrics.FlinkMetricContainer;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.metrics.MetricResults;
import org.apache.commons.lang3.ThreadUtils;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.client.JobCancellationException;
import org.apache.flink.util.ExceptionUtils;
import org.joda.time.Duration;

/** A job that Flink has accepted. */
final class FlinkJob implements PipelineResult {
  private static final Duration CANCEL_TIMEOUT = Duration.standardSeconds(20);

  private final JobClient client;
  private final FlinkRest rest;
  private final boolean attached;
  private final CompletableFuture<JobExecutionResult> outcome;
  private volatile MetricResults lastSeen = new RunningMetrics(List.of());

  /** A job that is not {@code attached} is left to the cluster, and never waited for. */
  FlinkJob(JobClient client, FlinkRest rest, boolean attached) {
    this.client = client;
    this.rest = rest;
    this.attached = attached;
    this.outcome = attached ? client.getJobExecutionResult() : new CompletableFuture<>();
  }

  String id() {
    return client.getJobID().toString();
  }

  URI dashboard() {
    return rest.address();
  }

  @Override
  public State getState() {
    if (!outcome.isDone()) {
      return State.RUNNING;
    }
    try {
      outcome.join();
      return State.DONE;
    } catch (CompletionException e) {
      return ExceptionUtils.findThrowable(e, JobCancellationException.class).isPresent()
          ? State.CANCELLED
          : State.FAILED;
    }
  }

  /** Flink's own account of why a job that has ended did not finish. */
  Throwable failure() {
    return outcome.handle((result, failure) -> failure).join();
  }

  /** Stops the job where it stands. No window is closed by this. */
  @Override
  public State cancel() throws IOException {
    if (outcome.isDone()) {
      return getState();
    }
    try {
      client.cancel().get(CANCEL_TIMEOUT.getMillis(), MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException e) {
      throw new IOException("Flink did not cancel the job " + id(), e);
    }
    return attached ? waitUntilFinish(CANCEL_TIMEOUT) : State.CANCELLED;
  }

  @Override
  public State waitUntilFinish() {
    return waitUntilFinish(Duration.ZERO);
  }

  @Override
  public State waitUntilFinish(Duration timeout) {
    if (!attached) {
      return State.RUNNING;
    }
    try {
      outcome.get(timeout.getMillis() < 1 ? Long.MAX_VALUE : timeout.getMillis(), MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (TimeoutException e) {
      return State.RUNNING;
    } catch (ExecutionException e) {
      if (getState() == State.FAILED) {
        throw new Pipeline.PipelineExecutionException(e.getCause() == null ? e : e.getCause());
      }
    }
    return getState();
  }

  /** Brings the counts up to date, for when the job is about to end and take them with it. */
  void refreshMetrics() {
    // Flink answers from a cache, and a question is what makes it fill that.
    readRunningMetrics();
    ThreadUtils.sleepQuietly(java.time.Duration.ofMillis(700));
    readRunningMetrics();
  }

  /** Exact once the job is done. Until then, what Flink last reported. */
  @Override
  public MetricResults metrics() {
    if (getState() == State.DONE) {
      MetricsContainerStepMap steps =
          outcome.join().getAccumulatorResult(FlinkMetricContainer.ACCUMULATOR_NAME);
      return MetricsContainerStepMap.asAttemptedOnlyMetricResults(
          steps == null ? new MetricsContainerStepMap() : steps);
    }
    if (!outcome.isDone()) {
      readRunningMetrics();
    }
    return lastSeen;
  }

  private void readRunningMetrics() {
    try {
      List<FlinkRest.Metric> metrics = new ArrayList<>(rest.metrics(id(), RunningMetrics::isBeams));
      rest.checkpointBytes(id()).ifPresent(bytes -> metrics.add(RunningMetrics.checkpoint(bytes)));
      lastSeen = new RunningMetrics(metrics);
    } catch (IOException e) {
      // The job is ending or the cluster is busy, and a status line must not fail the run.
    }
  }
}
