package dev.mullion.benchmarks.live;

import dev.mullion.benchmarks.harness.Contender;
import dev.mullion.benchmarks.harness.Measurement;
import dev.mullion.benchmarks.harness.Memory;
import dev.mullion.benchmarks.harness.Trial;
import dev.mullion.benchmarks.stream.Events;

/**
 * Measures the 99th percentile of the milliseconds from when an event is due to be sent until the
 * broker has stored its answer, at 10,000 events a second.
 *
 * <p>A card's events share a partition, so both engines see them in one order and agree.
 *
 * @param warmUpSeconds how long the job has events before the first that counts
 */
public record LatencyContender(String name, boolean isMullion, double warmUpSeconds)
    implements Contender {
  private static final Events EVENTS = new Events(10_000, 100, Events.Shape.IN_ORDER);

  private static final String STEPS =
      """
      totals:
        from: payments
        key: card
        running: {ttl: never}
        emit: immediate
        compute: {total: sum(cents)}
      """;

  @Override
  public Object question() {
    return STEPS;
  }

  @Override
  public Measurement measure(Trial run) throws Exception {
    return PacedTrial.measure(
        run, isMullion, STEPS, EVENTS, trial -> measure(trial, run.settings().seconds()));
  }

  private Measurement measure(PacedTrial trial, double seconds) throws Exception {
    PacedProducer producer = trial.producer();
    var answers = new Answers(trial.rows());
    // The first answers show that the job has started.
    producer.send(Events.BLOCK);
    answers.await(producer.sent(), 0);

    long firstCounted = producer.sent() + producer.eventsIn(warmUpSeconds);
    producer.send(producer.eventsIn(warmUpSeconds + 2 * seconds));
    // Answers are read only now, so that reading them takes no CPU from the job.
    Delays delays = Delays.of(answers.await(producer.sent(), firstCounted));
    return new Measurement(
        (double) delays.percentile(0.99),
        answers.checksums(),
        Memory.ofProcess(trial.job().peakResident()),
        delays.summary());
  }

  @Override
  public void runHere(Trial run) throws Exception {
    NativeOnKafka.runningTotals(run);
  }
}
