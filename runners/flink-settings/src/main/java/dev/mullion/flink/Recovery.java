package dev.mullion.flink;

import dev.mullion.transforms.event.Timing;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.jspecify.annotations.Nullable;

/** The defaults and refusals for checkpoints, restarts and savepoints. */
final class Recovery {
  private static final ConfigOption<Duration> INTERVAL =
      ConfigOptions.key("execution.checkpointing.interval").durationType().noDefaultValue();

  private static final String TEMPORARY = "mullion-temporary-checkpoints";

  private Recovery() {}

  static void apply(Defaults defaults, Timing.Kind kind) {
    FlinkPipelineOptions options = defaults.options();
    boolean live = kind == Timing.Kind.LIVE;
    resume(defaults);
    if (!defaults.isStated("numberOfExecutionRetries")) {
      restart(defaults, live);
    } else if (options.getNumberOfExecutionRetries() >= 0) {
      restartAsAsked(options, defaults.configuration());
    }
    if (live) {
      defaults.option(
          "checkpointingInterval",
          options::setCheckpointingInterval,
          defaults.isStated(INTERVAL) ? defaults.valueOf(INTERVAL).toMillis() : 10_000L);
    }
    if (options.getCheckpointingInterval() > 0) {
      store(defaults, live);
    } else if (live && !defaults.target().isEmbedded()) {
      throw new IllegalArgumentException(
          "a live job on a cluster must checkpoint, or a crash would lose its open windows;"
              + " give --checkpointingInterval a positive number of milliseconds, or leave it out");
    }
  }

  /** Beam's runner for Flink 2 sets these keys only in an environment of its own making. */
  private static void restartAsAsked(FlinkPipelineOptions options, Configuration keys) {
    keys.set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay");
    keys.set(
        RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS,
        options.getNumberOfExecutionRetries());
    if (options.getExecutionRetryDelay() >= 0) {
      keys.set(
          RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY,
          Duration.ofMillis(options.getExecutionRetryDelay()));
    }
  }

  private static void restart(Defaults defaults, boolean live) {
    if (!live) {
      // Most failures of a finite job are in its data, and would only come again.
      defaults.key(RestartStrategyOptions.RESTART_STRATEGY, "none");
    } else if (!defaults.isStated(RestartStrategyOptions.RESTART_STRATEGY)) {
      // Rides out any number of crashes over the months, yet gives up on a fault that is permanent.
      boolean embedded = defaults.target().isEmbedded();
      defaults.key(RestartStrategyOptions.RESTART_STRATEGY, "failure-rate");
      defaults.key("restart-strategy.failure-rate.failure-rate-interval", "30 min");
      defaults.key(
          "restart-strategy.failure-rate.max-failures-per-interval", embedded ? "2" : "10");
      defaults.key("restart-strategy.failure-rate.delay", embedded ? "1 s" : "5 s");
    }
  }

  private static void store(Defaults defaults, boolean live) {
    FlinkPipelineOptions options = defaults.options();
    if (defaults.isStated("stateBackendStoragePath")) {
      options.setStateBackendStoragePath(location(options.getStateBackendStoragePath()));
      defaults
          .configuration()
          .set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, options.getStateBackendStoragePath());
    } else if (defaults.target().isEmbedded()) {
      if (!defaults.isStated(CheckpointingOptions.CHECKPOINTS_DIRECTORY)) {
        defaults.key(
            CheckpointingOptions.CHECKPOINTS_DIRECTORY,
            location(defaults.scratch().resolve(TEMPORARY).toString()));
      }
    } else if (live && !defaults.isStated(CheckpointingOptions.CHECKPOINTS_DIRECTORY)) {
      throw new IllegalArgumentException(
          "a live job on a cluster needs a durable folder for its checkpoints; add"
              + " --stateBackendStoragePath=URI, naming a folder that every machine of the cluster"
              + " shares, or set "
              + CheckpointingOptions.CHECKPOINTS_DIRECTORY.key()
              + " on the cluster");
    }
    String folder = defaults.valueOf(CheckpointingOptions.CHECKPOINTS_DIRECTORY);
    if (folder != null) {
      defaults.option("stateBackendStoragePath", options::setStateBackendStoragePath, folder);
    }
    if (live && !defaults.isStated("externalizedCheckpointsEnabled")) {
      defaults.key(
          "execution.checkpointing.externalized-checkpoint-retention", "RETAIN_ON_CANCELLATION");
    }
  }

  /** Beam passes a savepoint on only to a remote master, so it goes into Flink's own keys. */
  private static void resume(Defaults defaults) {
    FlinkPipelineOptions options = defaults.options();
    SavepointRestoreSettings configured =
        SavepointRestoreSettings.fromConfiguration(defaults.configuration());
    if (!configured.restoreSavepoint() && defaults.target().place() == Target.Place.FLINK_RUN) {
      configured = SavepointRestoreSettings.fromConfiguration(defaults.target().inherited());
    }
    String path = options.getSavepointPath();
    if (path == null && !configured.restoreSavepoint()) {
      return;
    }
    if (path != null && path.isBlank()) {
      throw new IllegalArgumentException("--savepointPath is empty; name a savepoint's folder");
    }
    if (!options.isStreaming()) {
      throw new IllegalArgumentException(
          "a batch always starts afresh, so it cannot resume from a savepoint; leave that out");
    }
    if (configured.allowNonRestoredState()) {
      options.setAllowNonRestoredState(true);
    }
    resumeFrom(
        path == null ? configured.getRestorePath() : location(path),
        options,
        defaults.configuration());
  }

  static void resumeFrom(
      String location, FlinkPipelineOptions options, Configuration configuration) {
    options.setSavepointPath(location);
    // Flink would refuse even a removed sink, and name only a hash. StateGuard refuses instead.
    Configuration restore = new Configuration();
    SavepointRestoreSettings.toConfiguration(
        SavepointRestoreSettings.forPath(location, true), restore);
    Map<String, String> keys = restore.toMap();
    // Whether the job claims the savepoint's files stays the user's choice.
    keys.keySet().removeIf(key -> key.endsWith("-mode"));
    keys.forEach(configuration::setString);
  }

  /** {@code folder}, unless it is a temporary one. */
  static @Nullable String durable(@Nullable String folder) {
    return folder == null || folder.contains(TEMPORARY) ? null : folder;
  }

  /** Flink wants a URI where people type a path. */
  private static String location(String text) {
    return text.matches("[A-Za-z][A-Za-z0-9+.-]+:/.*")
        ? text
        : "file://" + Path.of(text).toAbsolutePath().normalize();
  }
}
