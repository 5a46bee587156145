package dev.mullion.source.kafka;

import dev.mullion.job.Secret;
import dev.mullion.kafka.KafkaTopic;
import dev.mullion.source.PartOrigins;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/**
 * A source's topics, which share their brokers. Their partitions are numbered through, so that the
 * rest of the source can treat them as one topic's. Those of the first keep their own numbers.
 * Savepoints hold the numbers.
 */
record TopicList(List<KafkaTopic> list) implements Serializable {
  static final int MOST = 1_000;

  private static final int PARTITION_BITS = 20;

  /** The place in the list of the topic that has the partition with this number. */
  static int topicOf(int number) {
    return number >> PARTITION_BITS;
  }

  /** Consecutive for one topic's partitions, and for the first partitions of all. */
  static int rankOf(int number) {
    return topicOf(number) + partitionOf(number);
  }

  static int partitionOf(int number) {
    return number & ((1 << PARTITION_BITS) - 1);
  }

  int number(String topic, int partition) {
    int index = 0;
    while (!list.get(index).name().equals(topic)) {
      index++;
    }
    return index << PARTITION_BITS | partition;
  }

  TopicPartition partition(int number) {
    return new TopicPartition(list.get(topicOf(number)).name(), partitionOf(number));
  }

  List<String> names() {
    return list.stream().map(KafkaTopic::name).toList();
  }

  /** These topics in the order that an earlier run gave them, followed by the new ones. */
  TopicList orderedAs(List<String> earlier) {
    return new TopicList(
        list.stream()
            .sorted(
                Comparator.comparingInt(
                    topic -> earlier.contains(topic.name()) ? earlier.indexOf(topic.name()) : MOST))
            .toList());
  }

  Secret brokers() {
    return list.get(0).brokers();
  }

  Map<String, Object> client(Map<String, ?> defaults) {
    return list.get(0).client(defaults);
  }

  PartOrigins origins() {
    List<String> names = names();
    return (number, offset) ->
        names.get(topicOf(number)) + "/" + partitionOf(number) + "@" + offset;
  }

  /** As in "partition 3", with the topic if there are several. */
  String describe(int number) {
    return "partition "
        + partitionOf(number)
        + (list.size() == 1 ? "" : " of " + partition(number).topic());
  }

  @Override
  public String toString() {
    return list.size() == 1
        ? list.get(0).toString()
        : "the Kafka topics " + String.join(", ", names()) + " at " + brokers();
  }
}
