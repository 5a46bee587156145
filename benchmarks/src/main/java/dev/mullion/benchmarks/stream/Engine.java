package dev.mullion.benchmarks.stream;

import dev.mullion.benchmarks.harness.Backend;
import dev.mullion.benchmarks.harness.Trial;

/** Something that can answer a {@link Question} on embedded Flink. */
public interface Engine {
  /** Its name in prose. */
  String title();

  /** Reads the {@link EventFeed} and enters results in a {@link Ledger}, until the feed ends. */
  void run(Question question, Backend backend, Trial run) throws Exception;

  /** How far it must get before an event costs what it always will. */
  default long progressToSteadyState(Question question) {
    return question.operation().eventsToFill(question.events());
  }

  /** Whether it would need minutes to answer the events that fit in Flink's network buffers. */
  default boolean isTooSlowToDrain(Question question) {
    return false;
  }
}
