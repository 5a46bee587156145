package dev.mullion.source.kafka;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mullion.kafka.KafkaTopic;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How far one reader has come. Savepoints hold it as JSON, by these names, and older ones lack what
 * may be null.
 *
 * @param fields those that the job names and a record is known to have had
 */
record Progress(
    String topic,
    @Nullable TopicIdentity identity,
    long watermark,
    Map<Integer, Partition.Saved> partitions,
    @Nullable List<String> fields) {
  private static final ObjectMapper JSON = new ObjectMapper();

  static Progress parse(String json) {
    try {
      return JSON.readValue(json, Progress.class);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  String toJson() {
    return JSON.valueToTree(this).toString();
  }

  Map<Integer, Long> offsets() {
    return partitions.entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, each -> each.getValue().next()));
  }

  /** Why the source called {@code source} cannot go on from here in {@code now}, with the fix. */
  Optional<String> refusal(
      String source, KafkaTopic now, TopicIdentity found, Map<Integer, Long> ends) {
    return difference(now.name(), found, ends).map(why -> refusal(source, now, why));
  }

  static String refusal(String source, KafkaTopic topic, String why) {
    return ("the source %s cannot go on from its offsets: %s %s, so they would name other records."
            + " To start the whole job anew, add --fresh; to keep the steps' state, give the source"
            + " a new name and add --allowNonRestoredState")
        .formatted(source, topic, why);
  }

  private Optional<String> difference(String name, TopicIdentity found, Map<Integer, Long> ends) {
    if (!topic.equals(name)) {
      return Optional.of("is not the topic " + topic + ", which it has read");
    }
    if (identity != null && identity.topicId() != null && found.topicId() != null) {
      return found.differenceFrom(identity);
    }
    return Optional.ofNullable(identity).flatMap(found::differenceFrom).or(() -> shortfall(ends));
  }

  /** Without an id, a topic is known to be another only if it is smaller than the one read. */
  private Optional<String> shortfall(Map<Integer, Long> ends) {
    for (Map.Entry<Integer, Long> read : offsets().entrySet()) {
      Long end = ends.get(read.getKey());
      if (end == null) {
        return Optional.of("no longer has a partition " + read.getKey());
      }
      if (end < read.getValue()) {
        return Optional.of(
            "ends at offset %d in partition %d, which had been read up to %d"
                .formatted(end, read.getKey(), read.getValue()));
      }
    }
    return Optional.empty();
  }
}
