package dev.mullion.benchmarks.stream;

import dev.mullion.benchmarks.harness.Backend;
import dev.mullion.benchmarks.harness.Contender;
import dev.mullion.benchmarks.harness.Measurement;
import dev.mullion.benchmarks.harness.Memory;
import dev.mullion.benchmarks.harness.Trial;

/**
 * Runs an engine over so many events, and measures the job's seconds. Its peak memory can be set
 * beside a slower engine's: in a run that is bounded by time, the faster one also makes more
 * garbage.
 */
public record CountedContender(String name, Engine engine, Question question, long events)
    implements Contender {
  @Override
  public Measurement measure(Trial run) throws Exception {
    return run.forkAndCollect();
  }

  @Override
  public void runHere(Trial run) throws Exception {
    EventFeed.endAfter(events);
    long startedAt = System.nanoTime();
    engine.run(question, Backend.HEAP, run);
    double seconds = (System.nanoTime() - startedAt) / 1e9;
    run.report(
        new Measurement(
            seconds, Ledger.settled(question, EventFeed.eventsTaken()), Memory.ofThisJvm(), ""));
  }
}
