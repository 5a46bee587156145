package dev.mullion.benchmarks.stream.mullion;

import dev.mullion.benchmarks.harness.Backend;
import dev.mullion.benchmarks.harness.Contender;
import dev.mullion.benchmarks.harness.Measurement;
import dev.mullion.benchmarks.harness.Trial;
import dev.mullion.benchmarks.stream.Question;
import dev.mullion.benchmarks.stream.StreamContender;
import dev.mullion.transforms.engine.MemoryBudget;
import java.util.Locale;

/**
 * Mullion on RocksDB with far more state than cache. The cache is made small, since filling the
 * default one five times over would take a peer hours. A run with too little state fails.
 */
public record SmallCacheContender(String name, Question question) implements Contender {
  private static final int CACHE_MEGABYTES = 4;
  private static final int LEAST_STATE_PER_CACHE = 5;

  @Override
  public Measurement measure(Trial run) throws Exception {
    Measurement measured = run.forkAndCollect();
    double times = (double) measured.memory().state() / (CACHE_MEGABYTES << 20);
    String sizes =
        String.format(Locale.ROOT, "state is %.1f times the %d MiB cache", times, CACHE_MEGABYTES);
    if (times < LEAST_STATE_PER_CACHE) {
      throw new IllegalStateException(sizes + ", and must be " + LEAST_STATE_PER_CACHE + " times");
    }
    return new Measurement(
        measured.figure(),
        measured.checksums(),
        measured.memory(),
        measured.remark().isEmpty() ? sizes : sizes + "; " + measured.remark());
  }

  @Override
  public void runHere(Trial run) throws Exception {
    System.setProperty(MemoryBudget.PROPERTY, String.valueOf(CACHE_MEGABYTES));
    new StreamContender(name, new MullionEngine(), question, Backend.ROCKSDB).runHere(run);
  }
}
