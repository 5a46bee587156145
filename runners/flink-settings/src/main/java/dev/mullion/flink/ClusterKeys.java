package dev.mullion.flink;

import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.CoreOptions;

/** Makes the keys that a user has stated hold, where Flink or Beam would pass over them. */
final class ClusterKeys {
  /**
   * Flink fixes these on the client, so a cluster's own never reach a job that is sent to it. The
   * maximum parallelism is left out, as a savepoint restores only under the one that it was made
   * with.
   */
  private static final Pattern FIXED_BY_THE_CLIENT =
      Pattern.compile(
          "execution\\.checkpointing\\.(timeout|min-pause|tolerable-failed-checkpoints"
              + "|externalized-checkpoint-retention|aligned-checkpoint-timeout|unaligned.*"
              + "|snapshot-compression|interval-during-backlog)"
              + "|execution\\.buffer-timeout.*|pipeline\\.operator-chaining.*");

  private static final ConfigOption<Integer> CONCURRENT =
      ConfigOptions.key("execution.checkpointing.max-concurrent-checkpoints")
          .intType()
          .noDefaultValue();
  private static final ConfigOption<String> MODE =
      ConfigOptions.key("execution.checkpointing.mode").stringType().noDefaultValue();

  private ClusterKeys() {}

  static void apply(Defaults defaults) {
    Target target = defaults.target();
    if (target.place() == Target.Place.MASTER) {
      target.inherited().toMap().entrySet().stream()
          .filter(key -> FIXED_BY_THE_CLIENT.matcher(key.getKey()).matches())
          .filter(key -> !target.given().containsKey(key.getKey()))
          .forEach(key -> defaults.configuration().setString(key.getKey(), key.getValue()));
    }
    // Beam's options override these keys even when they were not set, so they take the keys'
    // values.
    FlinkPipelineOptions options = defaults.options();
    if (defaults.isStated(CoreOptions.DEFAULT_PARALLELISM) && options.getParallelism() <= 0) {
      options.setParallelism(defaults.valueOf(CoreOptions.DEFAULT_PARALLELISM));
    }
    if (defaults.isStated(CONCURRENT)) {
      defaults.option(
          "numConcurrentCheckpoints",
          options::setNumConcurrentCheckpoints,
          defaults.valueOf(CONCURRENT));
    }
    if (defaults.isStated(MODE)) {
      defaults.option(
          "checkpointingMode",
          options::setCheckpointingMode,
          defaults.valueOf(MODE).toUpperCase(Locale.ROOT));
    }
  }
}
