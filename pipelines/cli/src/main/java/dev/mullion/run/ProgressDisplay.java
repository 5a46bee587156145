package dev.mullion.run;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.mullion.plan.JobPlan;
import dev.mullion.transforms.event.Timing;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.metrics.MetricResults;
import org.jspecify.annotations.Nullable;

/**
 * Shows a running job's counts: each second on a terminal and, for a live job whose stderr is a
 * log, each minute.
 */
final class ProgressDisplay implements AutoCloseable {
  private static final int SECONDS_BETWEEN_LOG_LINES = 60;

  private final JobPlan plan;
  private final PipelineResult result;
  private final List<RunObserver> observers;
  private final Supplier<Duration> elapsed;
  private final @Nullable StatusLine line = StatusLine.hasTerminal() ? new StatusLine() : null;
  private final CountDownLatch closed = new CountDownLatch(1);
  private boolean warned;

  ProgressDisplay(
      JobPlan plan,
      PipelineResult result,
      List<RunObserver> observers,
      Supplier<Duration> elapsed) {
    this.plan = plan;
    this.result = result;
    this.observers = observers;
    this.elapsed = elapsed;
  }

  void start() {
    Thread thread = new Thread(this::tickUntilClosed, "mullion-progress");
    thread.setDaemon(true);
    thread.start();
  }

  private void tickUntilClosed() {
    boolean logs = line == null && plan.kind() == Timing.Kind.LIVE;
    try {
      for (long second = 1; !closed.await(1, SECONDS); second++) {
        boolean logsNow = logs && second % SECONDS_BETWEEN_LOG_LINES == 0;
        if (logsNow || line != null || !observers.isEmpty()) {
          tick(logsNow);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void tick(boolean log) {
    try {
      MetricResults metrics = result.metrics();
      show(Summary.of(plan, metrics), metrics, log);
    } catch (IOException | RuntimeException e) {
      // A cluster that does not answer for a moment is no reason to end the job.
      if (!warned && closed.getCount() > 0) {
        warned = true;
        System.err.println(plan.redactor().scrub("progress is not up to date: " + e));
      }
    }
  }

  private synchronized void show(Summary summary, MetricResults metrics, boolean log)
      throws IOException {
    if (closed.getCount() == 0) {
      return;
    }
    StringBuilder text = new StringBuilder(SummaryText.progress(summary, elapsed.get()));
    plan.sources()
        .forEach(
            source -> source.source().status(metrics).ifPresent(s -> text.append("; ").append(s)));
    if (line != null) {
      line.show(text.toString());
    } else if (log) {
      System.err.println(text);
    }
    for (RunObserver observer : observers) {
      observer.progress(summary, metrics);
    }
  }

  @Override
  public synchronized void close() {
    closed.countDown();
    if (line != null) {
      line.close();
    }
  }
}
