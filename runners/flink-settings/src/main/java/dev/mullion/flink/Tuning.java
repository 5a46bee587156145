package dev.mullion.flink;

import static org.apache.flink.configuration.PipelineOptions.AUTO_WATERMARK_INTERVAL;
import static org.apache.flink.configuration.PipelineOptions.OBJECT_REUSE;

import dev.mullion.transforms.event.Timing;
import java.time.Duration;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.sdk.options.Default;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.WebOptions;

/** The defaults that make a job fast, and that keep embedded Flink to its own machine. */
final class Tuning {
  /** Network buffers grow with the square of the parallelism, and all are in this one process. */
  private static final int MAX_EMBEDDED_PARALLELISM = 8;

  private static final String LOOPBACK = "127.0.0.1";

  /**
   * Beam's runner for Flink 1 has this option. That for Flink 2 has no other way to run a batch.
   */
  public interface BatchOptions extends PipelineOptions {
    @Default.Boolean(false)
    Boolean getUseDataStreamForBatch();

    void setUseDataStreamForBatch(Boolean value);
  }

  private Tuning() {}

  static void apply(Defaults defaults, Timing.Kind kind) {
    FlinkPipelineOptions options = defaults.options();
    // Not fasterCopy, which would also stop Flink from copying state during a snapshot.
    // Beam's option overrides Flink's key even when it was not set, so it takes the key's value.
    defaults.option(
        "objectReuse",
        options::setObjectReuse,
        !defaults.isStated(OBJECT_REUSE) || defaults.valueOf(OBJECT_REUSE));
    defaults.option(
        "finishBundleBeforeCheckpointing", options::setFinishBundleBeforeCheckpointing, true);
    defaults.option("maxBundleSize", options::setMaxBundleSize, 1_000_000L);
    defaults.option("streaming", options::setStreaming, kind != Timing.Kind.BATCH);
    if (defaults.isStated("useDataStreamForBatch")
        && !options.as(BatchOptions.class).getUseDataStreamForBatch()) {
      throw new IllegalArgumentException(
          "batches run on Flink's DataStream API; remove --useDataStreamForBatch=false");
    }
    options.as(BatchOptions.class).setUseDataStreamForBatch(true);

    if (options.isStreaming()) {
      stream(defaults, kind == Timing.Kind.LIVE);
    }
    if (defaults.target().isEmbedded()) {
      embed(defaults);
    }
  }

  private static void stream(Defaults defaults, boolean live) {
    FlinkPipelineOptions options = defaults.options();
    // An open bundle holds the watermark, so its length is a delay at every stage. But every
    // operator looks at the clock twice in that time, idle or not: at 20 ms, that took half a core
    // for a job of five steps.
    defaults.option("maxBundleTimeMills", options::setMaxBundleTimeMills, live ? 50L : 250L);
    defaults.option(
        "autoWatermarkInterval",
        options::setAutoWatermarkInterval,
        defaults.isStated(AUTO_WATERMARK_INTERVAL)
            ? defaults.valueOf(AUTO_WATERMARK_INTERVAL).toMillis()
            : live ? 50L : 100L);
    if (live) {
      // Events already travel in blocks, so waiting for a fuller buffer gains little.
      defaults.key(ExecutionOptions.BUFFER_TIMEOUT, Duration.ofMillis(10));
    } else {
      defaults.option("shutdownSourcesAfterIdleMs", options::setShutdownSourcesAfterIdleMs, 0L);
    }
    if (!defaults.isStated("stateBackend") && !defaults.isStated("stateBackendFactory")) {
      defaults.key(StateBackendOptions.STATE_BACKEND, "rocksdb");
    }
    defaults.key(CheckpointingOptions.INCREMENTAL_CHECKPOINTS, true);
    // A step has a few timers for each shard, and resets them often.
    defaults.key("state.backend.rocksdb.timer-service.factory", "HEAP");
    // A new key is first looked for, and a filter answers that without reading the disk.
    defaults.key("state.backend.rocksdb.use-bloom-filter", "true");
  }

  private static void embed(Defaults defaults) {
    FlinkPipelineOptions options = defaults.options();
    int cores = Runtime.getRuntime().availableProcessors();
    defaults.key(CoreOptions.DEFAULT_PARALLELISM, Math.min(cores, MAX_EMBEDDED_PARALLELISM));
    if (options.getParallelism() <= 0) {
      options.setParallelism(defaults.valueOf(CoreOptions.DEFAULT_PARALLELISM));
    }
    int slots = options.getParallelism();
    defaults.key(TaskManagerOptions.NUM_TASK_SLOTS, slots);
    // Outside the heap and touched only when needed: sort buffers in a batch, else RocksDB's
    // caches.
    defaults.key(TaskManagerOptions.MANAGED_MEMORY_SIZE, MemorySize.ofMebiBytes(256L * slots));
    MemorySize network = MemorySize.ofMebiBytes(Math.max(64, 32L * slots));
    defaults.key(TaskManagerOptions.NETWORK_MEMORY_MIN, network);
    defaults.key(TaskManagerOptions.NETWORK_MEMORY_MAX, network);

    defaults.key(CoreOptions.TMP_DIRS, defaults.scratch().toString());
    defaults.key(WebOptions.TMP_DIR, defaults.scratch().toString());
    // Snappy unpacks its native code anew in each process, and a killed one would leave it.
    System.getProperties().putIfAbsent("org.xerial.snappy.tempdir", defaults.scratch().toString());

    defaults.key("rest.address", LOOPBACK);
    defaults.key("rest.bind-address", LOOPBACK);
    defaults.key("jobmanager.rpc.address", LOOPBACK);
    defaults.key("jobmanager.bind-host", LOOPBACK);
    defaults.key("taskmanager.host", LOOPBACK);
    defaults.key("taskmanager.bind-host", LOOPBACK);
    defaults.key("metrics.fetcher.update-interval", "500");
    // Within one process a missed heartbeat means a long pause, never a lost worker.
    defaults.key("heartbeat.timeout", String.valueOf(Duration.ofDays(1).toMillis()));
    // Beam's caches outlive the job's class loader (apache/beam#20783).
    defaults.key(CoreOptions.CHECK_LEAKED_CLASSLOADER, false);
  }
}
