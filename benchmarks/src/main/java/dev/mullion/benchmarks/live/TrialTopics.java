package dev.mullion.benchmarks.live;

import dev.mullion.benchmarks.harness.Trial;
import dev.mullion.cluster.Broker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import org.apache.flink.util.FileUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** A run's own input and output topic, on a broker that lasts as long as the command. */
public record TrialTopics(String brokers, String input, String output) {
  private static @Nullable Broker broker;

  /** Creates both topics, and notes them in the scratch folder for a forked JVM. */
  static TrialTopics create(Trial run) throws Exception {
    String id = UUID.randomUUID().toString();
    Broker broker = broker(run);
    TrialTopics topics = new TrialTopics(broker.address(), "in-" + id, "out-" + id);
    broker.create(topics.input, Trial.PARALLELISM);
    broker.create(topics.output, Trial.PARALLELISM);
    Files.writeString(note(run), String.join(" ", topics.brokers, topics.input, topics.output));
    return topics;
  }

  static TrialTopics createdFor(Trial run) throws IOException {
    String[] words = Files.readString(note(run)).split(" ", -1);
    return new TrialTopics(words[0], words[1], words[2]);
  }

  public static synchronized Broker broker(Trial run) throws Exception {
    if (broker == null) {
      Path folder = run.settings().workFolder().resolve("broker");
      FileUtils.deleteDirectory(folder.toFile());
      // The broker stamps each record as it stores it, so no latency includes the time to read it.
      broker = new Broker(folder, "", "log.message.timestamp.type=LogAppendTime");
    }
    return broker;
  }

  /** Creates a topic that runs share, and returns whether it is new and so must be filled. */
  public static boolean createOnce(Broker broker, String topic, int partitions) throws Exception {
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker.address()))) {
      if (admin.listTopics().names().get().contains(topic)) {
        return false;
      }
    }
    broker.create(topic, partitions);
    return true;
  }

  /** A producer for filling a topic. */
  public static Producer<byte[], byte[]> bulkProducer(Broker broker) {
    Map<String, Object> settings =
        Map.of("bootstrap.servers", broker.address(), "linger.ms", 100, "batch.size", 256 << 10);
    return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
  }

  private static Path note(Trial run) {
    return run.scratch().resolve("topics.txt");
  }
}
