package dev.mullion.benchmarks.stream;

import dev.mullion.benchmarks.harness.Backend;
import dev.mullion.benchmarks.harness.Checksums;
import dev.mullion.benchmarks.harness.Contender;
import dev.mullion.benchmarks.harness.Measurement;
import dev.mullion.benchmarks.harness.Memory;
import dev.mullion.benchmarks.harness.Trial;
import java.util.concurrent.ExecutionException;

/**
 * Measures an engine's steady throughput on an endless input, in events a second.
 *
 * <p>A run is bounded by time and not by events, so engines a thousand times apart in speed are
 * measured equally long, and start-up is no part of any figure.
 */
public record StreamContender(String name, Engine engine, Question question, Backend backend)
    implements Contender {
  private static final double LONGEST_FILLING_SECONDS = 15;

  /** Windows this big fire in bursts long enough to skew a measurement that cuts through one. */
  private static final long BURSTY_WINDOW_EVENTS = 1_000_000;

  @Override
  public Measurement measure(Trial run) throws Exception {
    return run.forkAndCollect();
  }

  @Override
  public void runHere(Trial run) throws Exception {
    var job =
        new BackgroundJob(
            () -> {
              engine.run(question, backend, run);
              return null;
            });
    double seconds = run.settings().seconds();
    String remark = warmUp(job);

    awaitWindowEdge(job);
    long from = progress();
    long startedAt = System.nanoTime();
    job.await(() -> secondsSince(startedAt) >= seconds && progress() > from);
    awaitWindowEdge(job);
    double perSecond = (progress() - from) / secondsSince(startedAt);

    Checksums checksums = finish(job);
    run.report(new Measurement(perSecond, checksums, Memory.ofThisJvm(), remark));
  }

  /** Lets the JIT compile and the windows fill, and returns a remark if they did not. */
  private String warmUp(BackgroundJob job) throws InterruptedException, ExecutionException {
    job.await(() -> progress() > 0);
    long startedAt = System.nanoTime();
    long steady = engine.progressToSteadyState(question);
    job.await(new JitWatch()::hasSettled);
    job.await(() -> progress() >= steady || secondsSince(startedAt) >= LONGEST_FILLING_SECONDS);
    long reached = progress();
    return reached >= steady
        ? ""
        : "measured from %d%% full, which flatters it".formatted(100 * reached / steady);
  }

  private void awaitWindowEdge(BackgroundJob job) throws InterruptedException, ExecutionException {
    if (question.operation() instanceof Summation.Sliding sliding) {
      long cycle = sliding.eventsToFill(question.events()) / sliding.overlap();
      if (cycle >= BURSTY_WINDOW_EVENTS) {
        long edge = (progress() / cycle + 1) * cycle;
        job.await(() -> progress() >= edge);
      }
    }
  }

  private Checksums finish(BackgroundJob job) throws InterruptedException, ExecutionException {
    if (engine.isTooSlowToDrain(question)) {
      job.await(() -> Ledger.results() >= 4 * question.eventsPerSpan());
      return Ledger.answered(question);
    }
    job.await(() -> Ledger.results() > 0);
    EventFeed.endAfter(question.eventsPerSpan() + question.unsettledEvents());
    job.awaitEnd();
    return Ledger.settled(question, EventFeed.eventsTaken());
  }

  /** Under back-pressure the sources keep the job's pace; answers, where they can, count finer. */
  private long progress() {
    return question.answersEachEvent() ? Ledger.results() : EventFeed.eventsTaken();
  }

  private static double secondsSince(long nanoTime) {
    return (System.nanoTime() - nanoTime) / 1e9;
  }
}
