package dev.mullion.benchmarks.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;

/** Where Flink keeps state, with the embedded cluster's settings that all contenders share. */
public enum Backend {
  HEAP("hashmap"),
  ROCKSDB("rocksdb");

  public static final long CHECKPOINT_MILLIS = 10_000;
  public static final String ROCKSDB_TIMERS = "state.backend.rocksdb.timer-service.factory";

  private final String flinkName;

  Backend(String flinkName) {
    this.flinkName = flinkName;
  }

  /**
   * The settings as Flink's own APIs take them, with object reuse, which Beam has an option for.
   */
  public Configuration configuration(Trial run) {
    return Configuration.fromMap(settings(run)).set(PipelineOptions.OBJECT_REUSE, true);
  }

  /** Writes the settings where Beam's {@code flinkConfDir} can point, and returns that folder. */
  public Path writeConfDir(Trial run) throws IOException {
    Path folder = Files.createDirectories(run.scratch().resolve("conf"));
    Files.write(
        folder.resolve("config.yaml"),
        settings(run).entrySet().stream()
            .map(entry -> entry.getKey() + ": '" + entry.getValue().replace("'", "''") + "'")
            .toList());
    return folder;
  }

  public static Path checkpointFolder(Trial run) {
    return run.scratch().resolve("checkpoints");
  }

  private Map<String, String> settings(Trial run) {
    Map<String, String> settings = new TreeMap<>();
    for (String host :
        new String[] {
          "jobmanager.bind-host",
          "jobmanager.rpc.address",
          "taskmanager.bind-host",
          "taskmanager.host",
          "rest.bind-address",
          "rest.address"
        }) {
      settings.put(host, "127.0.0.1");
    }
    settings.put("rest.bind-port", "0");
    settings.put("parallelism.default", String.valueOf(Trial.PARALLELISM));
    // An embedded cluster's default of 128 MB would starve RocksDB and Flink SQL.
    settings.put("taskmanager.memory.managed.size", "1g");
    settings.put("state.backend.type", flinkName);
    settings.put(ROCKSDB_TIMERS, "HEAP");
    settings.put("state.backend.rocksdb.use-bloom-filter", "true");
    settings.put("execution.checkpointing.incremental", "true");
    settings.put("execution.checkpointing.interval", CHECKPOINT_MILLIS + "ms");
    settings.put("execution.checkpointing.dir", checkpointFolder(run).toUri().toString());
    settings.put("restart-strategy.type", "none");
    settings.put("metrics.reporter.sizes.factory.class", CheckpointSizes.class.getName());
    settings.put("metrics.reporter.sizes.interval", "250ms");
    return settings;
  }
}
