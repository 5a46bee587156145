package dev.mullion.benchmarks.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.benchmarks.harness.Backend;
import dev.mullion.benchmarks.harness.Checksums;
import dev.mullion.benchmarks.harness.Contender;
import dev.mullion.benchmarks.harness.MeasuredProcess;
import dev.mullion.benchmarks.harness.Measurement;
import dev.mullion.benchmarks.harness.Memory;
import dev.mullion.benchmarks.harness.Trial;
import dev.mullion.benchmarks.stream.Events;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Feeds a live job keys that keep changing for fifteen minutes, and samples its live heap and its
 * checkpoints. Its figure is how much the larger of the two grew from the second third of the run
 * to the last; the first third fills the state.
 */
public record SoakContender(String name) implements Contender {
  private static final long SECONDS = 900;
  private static final int SAMPLES = 45;
  private static final Events EVENTS = new Events(2_000, 500, Events.Shape.IN_ORDER);
  private static final long NEW_KEYS_EVERY = 20_000;
  private static final Pattern LIVE_BYTES = Pattern.compile("Total\\s+\\d+\\s+(\\d+)");

  private static final String STEPS =
      """
      windows:
        from: payments
        key: card
        window: {type: sliding, size: 30s, every: 10s}
        compute: {total: sum(cents)}
      sessions:
        from: payments
        key: card
        window: {type: session, gap: 10s}
        compute: {total: sum(cents)}
      hundreds:
        from: payments
        key: card
        window: {type: count, size: 100, timeout: 20s}
        compute: {total: sum(cents)}
      so_far:
        from: payments
        key: card
        running: {ttl: 20s}
        compute: {spent: sum(cents)}
      recent:
        from: so_far
        key: card
        trailing: [10s, 30s]
        compute: {total: sum(cents)}
      """;

  private static final List<String> WRITTEN = List.of("windows", "sessions", "hundreds", "recent");

  @Override
  public Object question() {
    return name;
  }

  @Override
  public Measurement measure(Trial run) throws Exception {
    TrialTopics topics = TrialTopics.create(run);
    List<Memory> samples = new ArrayList<>();
    try (MeasuredProcess job = MullionOnKafka.start(run, topics, STEPS, WRITTEN);
        var producer = new PacedProducer(run, topics, EVENTS, NEW_KEYS_EVERY);
        var consumer = TrialTopics.broker(run).consumer(topics.output())) {
      long stretch = producer.eventsIn((double) run.settings().scaled(SECONDS) / SAMPLES);
      for (int i = 0; i < SAMPLES; i++) {
        producer.send(stretch);
        job.requireAlive();
        long state = size(Backend.checkpointFolder(run).toFile());
        samples.add(new Memory(job.peakResident(), liveHeap(job), state));
      }
      // A job that had stalled would stay flat too. One that keeps up has more results than events.
      long results =
          consumer.endOffsets(consumer.assignment()).values().stream().mapToLong(n -> n).sum();
      if (results < producer.sent()) {
        throw new IllegalStateException(
            "the job fell behind, with %d results for %d events"
                .formatted(results, producer.sent()));
      }
    }
    return summarize(samples);
  }

  @Override
  public void runHere(Trial run) {
    throw new UnsupportedOperationException("bin/mullion starts its own JVM");
  }

  private static Measurement summarize(List<Memory> samples) {
    double heapBefore = megabytes(samples, 1, Memory::heap);
    double heapAfter = megabytes(samples, 2, Memory::heap);
    double stateBefore = megabytes(samples, 1, Memory::state);
    double stateAfter = megabytes(samples, 2, Memory::state);
    if (stateBefore == 0) {
      throw new IllegalStateException("no checkpoint was taken in time; raise --scale");
    }
    return new Measurement(
        Math.max(heapAfter / heapBefore, stateAfter / stateBefore),
        Checksums.NONE,
        samples.stream().reduce(Memory::max).orElseThrow(),
        String.format(
            Locale.ROOT,
            "live heap %.1f, then %.1f MB; checkpoints %.1f, then %.1f MB",
            heapBefore,
            heapAfter,
            stateBefore,
            stateAfter));
  }

  /** The mean over one third of the run, which evens out RocksDB's compactions. */
  private static double megabytes(List<Memory> samples, int third, ToLongFunction<Memory> bytes) {
    List<Memory> part = samples.subList(third * SAMPLES / 3, (third + 1) * SAMPLES / 3);
    return part.stream().mapToLong(bytes).average().orElseThrow() / 1e6;
  }

  private static long liveHeap(MeasuredProcess job) throws IOException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    Process histogram =
        new ProcessBuilder(jcmd, String.valueOf(job.pid()), "GC.class_histogram")
            .redirectErrorStream(true)
            .start();
    String output = new String(histogram.getInputStream().readAllBytes(), UTF_8);
    Matcher total = LIVE_BYTES.matcher(output);
    if (!total.find()) {
      throw new IOException("jcmd gave no heap total: " + output);
    }
    return Long.parseLong(total.group(1));
  }

  /** Uses {@link File}, which takes it calmly when Flink deletes a checkpoint in mid-walk. */
  private static long size(File file) {
    File[] children = file.listFiles();
    if (children == null) {
      return file.length();
    }
    long total = 0;
    for (File child : children) {
      total += size(child);
    }
    return total;
  }
}
