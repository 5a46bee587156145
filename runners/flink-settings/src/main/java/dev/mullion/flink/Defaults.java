package dev.mullion.flink;

import dev.mullion.scratch.ScratchFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.commons.io.IOUtils;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.jspecify.annotations.Nullable;

/** Sets Beam's options and Flink's keys, but never one that the user has stated. */
final class Defaults {
  private final FlinkPipelineOptions options;
  private final Target target;
  private final Set<String> statedOptions;
  private final Configuration configuration;
  private @Nullable ScratchFolder scratch;

  Defaults(FlinkPipelineOptions options, Target target) {
    this.options = options;
    this.target = target;
    // Display data is the one public view of which options were set rather than defaulted.
    this.statedOptions =
        DisplayData.from(options).items().stream()
            .map(DisplayData.Item::getKey)
            .collect(Collectors.toSet());
    this.configuration = new Configuration(target.given());
  }

  FlinkPipelineOptions options() {
    return options;
  }

  Target target() {
    return target;
  }

  /** The keys to send with the job. */
  Configuration configuration() {
    return configuration;
  }

  /** A folder for embedded Flink's files, which the next run clears away if this one is killed. */
  Path scratch() {
    if (scratch == null) {
      try {
        scratch = ScratchFolder.temporary();
      } catch (IOException e) {
        throw new UncheckedIOException("cannot make a temporary folder: " + e, e);
      }
    }
    return scratch.path();
  }

  void removeScratch() {
    IOUtils.closeQuietly(scratch);
  }

  boolean isStated(String option) {
    return statedOptions.contains(option);
  }

  boolean isStated(ConfigOption<?> key) {
    return target.given().contains(key) || target.inherited().contains(key);
  }

  /** The value that the job will run with. */
  <T> T valueOf(ConfigOption<T> key) {
    return (configuration.contains(key) ? configuration : target.inherited()).get(key);
  }

  <T> void option(String name, Consumer<T> setter, T value) {
    if (!isStated(name)) {
      setter.accept(value);
    }
  }

  <T> void key(ConfigOption<T> key, T value) {
    if (!configuration.contains(key) && !target.inherited().contains(key)) {
      configuration.set(key, value);
    }
  }

  /** For a key whose constant moves from class to class between Flink's releases. */
  void key(String name, String value) {
    if (!configuration.containsKey(name) && !target.inherited().containsKey(name)) {
      configuration.setString(name, value);
    }
  }
}
