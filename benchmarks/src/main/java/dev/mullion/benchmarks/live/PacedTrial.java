package dev.mullion.benchmarks.live;

import dev.mullion.benchmarks.harness.MeasuredProcess;
import dev.mullion.benchmarks.harness.Measurement;
import dev.mullion.benchmarks.harness.Trial;
import dev.mullion.benchmarks.stream.Events;
import java.util.List;

/** A job from Kafka to Kafka, with a producer for its input and a reader of its rows. */
record PacedTrial(MeasuredProcess job, PacedProducer producer, StoredRows rows) {
  interface Procedure {
    Measurement measure(PacedTrial started) throws Exception;
  }

  /** Mullion runs {@code steps} and writes {@code totals}; a peer is forked. */
  static Measurement measure(
      Trial run, boolean isMullion, String steps, Events events, Procedure procedure)
      throws Exception {
    TrialTopics topics = TrialTopics.create(run);
    try (MeasuredProcess job =
            isMullion
                ? MullionOnKafka.start(run, topics, steps, List.of("totals"))
                : run.fork(Trial.DEFAULT_HEAP);
        var producer = new PacedProducer(run, topics, events, Long.MAX_VALUE);
        var consumer = TrialTopics.broker(run).consumer(topics.output())) {
      return procedure.measure(new PacedTrial(job, producer, new StoredRows(consumer, job)));
    }
  }
}
