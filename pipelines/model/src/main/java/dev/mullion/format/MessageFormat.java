package dev.mullion.format;

import dev.mullion.job.Settings;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** A format in which each message, such as a Kafka record's value, holds one row. */
public interface MessageFormat extends Format {
  /** The settings that it reads beside {@code format}, such as {@code registry}. */
  default List<String> keys() {
    return List.of();
  }

  /**
   * Reads a source's settings, and any schema file that they name. It reaches no server.
   *
   * @param zone that of times that are stored without one
   */
  MessageReading reading(Settings source, ZoneId zone);

  /** Reads a sink's settings. Empty if the format is only read. */
  default Optional<MessageWriting> writing(Settings sink, ZoneId zone) {
    return Optional.empty();
  }
}
