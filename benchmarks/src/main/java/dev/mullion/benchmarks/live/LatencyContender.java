package dev.mullion.benchmarks.live;

import dev.mullion.benchmarks.harness.Contender;
import dev.mullion.benchmarks.harness.MeasuredProcess;
import dev.mullion.benchmarks.harness.Measurement;
import dev.mullion.benchmarks.harness.Memory;
import dev.mullion.benchmarks.harness.Trial;
import dev.mullion.benchmarks.stream.Events;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Measures the 99th percentile of the milliseconds from when an event is due to be sent until the
 * broker has stored its answer, at 10,000 events a second.
 *
 * <p>Each engine first runs for three stretches as long as the measured one, since at this rate the
 * JIT and the collector take about a minute to settle. The remark gives those stretches' figures.
 *
 * <p>A card's events share a partition, so both engines see them in one order and agree.
 */
public record LatencyContender(String name, boolean isMullion) implements Contender {
  private static final Events EVENTS = new Events(10_000, 100, Events.Shape.IN_ORDER);

  private static final int WARM_UP_STRETCHES = 3;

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
    TrialTopics topics = TrialTopics.create(run);
    try (MeasuredProcess job =
            isMullion
                ? MullionOnKafka.start(run, topics, STEPS, List.of("totals"))
                : run.fork(Trial.DEFAULT_HEAP);
        var producer = new PacedProducer(run, topics, EVENTS, Long.MAX_VALUE);
        var consumer = TrialTopics.broker(run).consumer(topics.output())) {
      var answers = new Answers(consumer, job);
      long stretch = producer.eventsIn(2 * run.settings().seconds());
      producer.send(Events.BLOCK);
      answers.await(producer.sent());
      List<Long> whileWarming = new ArrayList<>();
      for (int i = 0; i < WARM_UP_STRETCHES; i++) {
        whileWarming.add(percentile(sortedLatencies(stretch, producer, answers), 0.99));
      }
      List<Long> latencies = sortedLatencies(stretch, producer, answers);
      return new Measurement(
          (double) percentile(latencies, 0.99),
          answers.checksums(),
          Memory.ofProcess(job.peakResident()),
          "median %d ms, highest %d ms; p99 while warming up %s ms"
              .formatted(percentile(latencies, 0.5), percentile(latencies, 1), whileWarming));
    }
  }

  @Override
  public void runHere(Trial run) throws Exception {
    NativeOnKafka.run(run, TrialTopics.createdFor(run));
  }

  /** Answers are read only after a stretch, so that reading them takes no CPU from the job. */
  private static List<Long> sortedLatencies(long events, PacedProducer producer, Answers answers)
      throws IOException, InterruptedException {
    producer.send(events);
    return answers.await(producer.sent()).stream().sorted().toList();
  }

  private static long percentile(List<Long> sorted, double share) {
    return sorted.get((int) Math.ceil(share * sorted.size()) - 1);
  }
}
