package dev.mullion.source.kafka;

import java.io.Serializable;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Tells a topic from any other of its name, in which the same offsets are other records. Savepoints
 * hold it as JSON, by these names.
 *
 * @param topicId null if the brokers give none, as before Kafka 2.8
 */
record TopicIdentity(@Nullable String clusterId, @Nullable String topicId) implements Serializable {
  /** Ends a sentence about this topic by saying why it is not the {@code earlier} one. */
  Optional<String> differenceFrom(TopicIdentity earlier) {
    boolean hasIds = topicId != null && earlier.topicId != null;
    if (hasIds && Objects.equals(topicId, earlier.topicId)) {
      return Optional.empty();
    }
    if (!Objects.equals(clusterId, earlier.clusterId)) {
      return Optional.of(
          "is on another cluster (%s, not %s)".formatted(clusterId, earlier.clusterId));
    }
    return hasIds ? Optional.of("has been deleted and created again") : Optional.empty();
  }
}
