package dev.mullion.source.kafka;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mullion.transforms.watermark.Partition;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How far one reader has come. Savepoints hold it as JSON, by these names, and older ones lack what
 * may be null.
 *
 * @param topic the first of the {@link TopicList}, which number the partitions
 * @param others the rest of them
 * @param fields those that the job names and a record is known to have had
 */
record SavedOffsets(
    String topic,
    @Nullable TopicIdentity identity,
    long watermark,
    Map<Integer, Partition.Saved> partitions,
    @Nullable List<String> fields,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable List<Topic> others) {
  /** A topic that has been read. */
  record Topic(String name, @Nullable TopicIdentity identity) {}

  private static final ObjectMapper JSON = new ObjectMapper();

  static SavedOffsets of(
      TopicList topics,
      List<TopicIdentity> identities,
      long watermark,
      Map<Integer, Partition.Saved> partitions,
      List<String> fields) {
    List<String> names = topics.names();
    List<Topic> others =
        IntStream.range(1, names.size())
            .mapToObj(i -> new Topic(names.get(i), identities.get(i)))
            .toList();
    return new SavedOffsets(names.get(0), identities.get(0), watermark, partitions, fields, others);
  }

  static SavedOffsets parse(String json) {
    try {
      return JSON.readValue(json, SavedOffsets.class);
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

  List<Topic> topics() {
    return Stream.concat(
            Stream.of(new Topic(topic, identity)),
            others == null ? Stream.empty() : others.stream())
        .toList();
  }

  /** Why the source called {@code source} cannot go on from here in {@code now}, with the fix. */
  Optional<String> refusal(
      String source, TopicList now, List<TopicIdentity> found, Map<Integer, Long> ends) {
    List<Topic> read = topics();
    for (int i = 0; i < read.size(); i++) {
      String name = read.get(i).name();
      if (now.names().indexOf(name) != i) {
        String why =
            now.list().size() == 1 && read.size() == 1
                ? "is not the topic " + name + ", which it has read"
                : "must go on with the topics that it has read, which are "
                    + read.stream().map(Topic::name).toList();
        return Optional.of(refusal(source, now + " " + why));
      }
      Optional<String> why = difference(i, found.get(i), ends);
      if (why.isPresent()) {
        return Optional.of(refusal(source, now.list().get(i) + " " + why.get()));
      }
    }
    return Optional.empty();
  }

  static String refusal(String source, String why) {
    return ("the source %s cannot go on from its offsets: %s, so they would name other records."
            + " To start the whole job anew, add --fresh; to keep the steps' state, give the source"
            + " a new name and add --allowNonRestoredState")
        .formatted(source, why);
  }

  private Optional<String> difference(int index, TopicIdentity found, Map<Integer, Long> ends) {
    TopicIdentity was = topics().get(index).identity();
    if (was != null && was.topicId() != null && found.topicId() != null) {
      return found.differenceFrom(was);
    }
    return Optional.ofNullable(was).flatMap(found::differenceFrom).or(() -> shortfall(index, ends));
  }

  /** Without an id, a topic is known to be another only if it is smaller than the one read. */
  private Optional<String> shortfall(int index, Map<Integer, Long> ends) {
    for (Map.Entry<Integer, Long> read : offsets().entrySet()) {
      if (TopicList.topicOf(read.getKey()) != index) {
        continue;
      }
      int partition = TopicList.partitionOf(read.getKey());
      Long end = ends.get(read.getKey());
      if (end == null) {
        return Optional.of("no longer has a partition " + partition);
      }
      if (end < read.getValue()) {
        return Optional.of(
            "ends at offset %d in partition %d, which had been read up to %d"
                .formatted(end, partition, read.getValue()));
      }
    }
    return Optional.empty();
  }
}
