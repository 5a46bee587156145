package dev.mullion.cluster;

import static org.apache.kafka.clients.CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** A one-node Kafka cluster, in a process that ends with this one. */
public final class Broker {
  private final Path folder;
  private final String address = Ports.HOST + ":" + Ports.free();
  private final Supplier<List<String>> jvmOptions;
  private Child process;

  /**
   * Starts the broker.
   *
   * @param moreListeners listeners beside the plain one, each after a comma
   * @param moreSettings lines for its properties file
   */
  public Broker(Path folder, String moreListeners, String moreSettings) throws Exception {
    this(folder, moreListeners, moreSettings, List::of);
  }

  /** Starts the broker, and asks for more options for its JVM at each start. */
  public Broker(
      Path folder, String moreListeners, String moreSettings, Supplier<List<String>> jvmOptions)
      throws Exception {
    this.jvmOptions = jvmOptions;
    this.folder = Files.createDirectories(folder);
    Files.writeString(
        folder.resolve("broker.properties"),
        """
        process.roles=broker,controller
        node.id=1
        controller.quorum.voters=1@%2$s
        controller.listener.names=CONTROLLER
        listeners=CONTROLLER://%2$s,PLAINTEXT://%1$s%3$s
        advertised.listeners=PLAINTEXT://%1$s%3$s
        listener.security.protocol.map=CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL
        log.dirs=data
        log.cleaner.enable=false
        log.retention.ms=-1
        auto.create.topics.enable=false
        broker.session.timeout.ms=3000
        broker.heartbeat.interval.ms=500
        group.initial.rebalance.delay.ms=0
        offsets.topic.num.partitions=1
        offsets.topic.replication.factor=1
        transaction.state.log.num.partitions=1
        transaction.state.log.replication.factor=1
        transaction.state.log.min.isr=1
        %4$s
        """
            .formatted(address, Ports.HOST + ":" + Ports.free(), moreListeners, moreSettings));
    String id = "--cluster-id=" + Uuid.randomUuid();
    launch("kafka.tools.StorageTool", "format", id, "--config=broker.properties").succeed();
    process = launch("kafka.Kafka", "broker.properties");
    awaitStart();
  }

  public String address() {
    return address;
  }

  public Child process() {
    return process;
  }

  /** Kills the broker, and starts it again on the same data. */
  void crashAndRestart() throws Exception {
    crash();
    restart();
  }

  public void crash() {
    process.close();
  }

  public void restart() throws Exception {
    process = launch("kafka.Kafka", "broker.properties");
    awaitStart();
  }

  public void create(String topic, int partitions) throws Exception {
    try (Admin admin = admin()) {
      admin
          .createTopics(List.of(new NewTopic(topic, Optional.of(partitions), Optional.empty())))
          .all()
          .get();
      awaitLeaders(admin, topic, partitions);
    }
  }

  /** Adds partitions to {@code topic} until it has this many. */
  void grow(String topic, int partitions) throws Exception {
    try (Admin admin = admin()) {
      admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(partitions))).all().get();
      awaitLeaders(admin, topic, partitions);
    }
  }

  /** Deletes {@code topic}, and creates an empty one of its name. */
  void recreate(String topic, int partitions) throws Exception {
    try (Admin admin = admin()) {
      admin.deleteTopics(List.of(topic)).all().get();
    }
    create(topic, partitions);
  }

  /** Deletes a partition's records before {@code offset}, as retention would. */
  void trim(String topic, int partition, long offset) throws Exception {
    try (Admin admin = admin()) {
      admin
          .deleteRecords(
              Map.of(new TopicPartition(topic, partition), RecordsToDelete.beforeOffset(offset)))
          .all()
          .get();
    }
  }

  /** Waits until {@code group} has been told of this many records, in all its partitions. */
  void awaitCommitted(String group, long records) throws Exception {
    try (Admin admin = admin()) {
      Wait.until(
          "the group " + group + " is at " + records,
          () ->
              admin
                      .listConsumerGroupOffsets(group)
                      .partitionsToOffsetAndMetadata()
                      .get()
                      .values()
                      .stream()
                      .mapToLong(OffsetAndMetadata::offset)
                      .sum()
                  == records);
    }
  }

  public Admin admin() {
    return Admin.create(Map.of(BOOTSTRAP_SERVERS_CONFIG, address));
  }

  public Producer<String, String> producer(Map<String, String> settings) {
    Map<String, Object> config = new HashMap<>(settings);
    config.put(BOOTSTRAP_SERVERS_CONFIG, address);
    return new KafkaProducer<>(config, new StringSerializer(), new StringSerializer());
  }

  /** A consumer at the beginning of every partition of {@code topic}. */
  public Consumer<String, String> consumer(String topic) {
    return consumer(topic, Map.of());
  }

  /** The same, with more of the consumer's {@code settings}. */
  public Consumer<String, String> consumer(String topic, Map<String, String> settings) {
    Map<String, Object> config = new HashMap<>(settings);
    config.putAll(Map.of(BOOTSTRAP_SERVERS_CONFIG, address, "auto.offset.reset", "earliest"));
    Consumer<String, String> consumer =
        new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer());
    consumer.assign(
        consumer.partitionsFor(topic).stream()
            .map(partition -> new TopicPartition(topic, partition.partition()))
            .toList());
    return consumer;
  }

  /**
   * The broker describes a partition before it serves it, so this asks what only a leader knows.
   */
  private static void awaitLeaders(Admin admin, String topic, int partitions) throws Exception {
    Map<TopicPartition, OffsetSpec> ends = new HashMap<>();
    for (int partition = 0; partition < partitions; partition++) {
      ends.put(new TopicPartition(topic, partition), OffsetSpec.latest());
    }
    Wait.until(
        "every partition of " + topic + " is served",
        () -> admin.listOffsets(ends).all().get().size() == partitions);
  }

  private Child launch(String... arguments) throws IOException {
    List<String> command = Child.java("kafka", "-Xmx512m");
    command.addAll(jvmOptions.get());
    command.addAll(List.of(arguments));
    return new Child(command, Map.of(), folder.resolve("broker.log"));
  }

  private void awaitStart() throws Exception {
    try (Admin admin = admin()) {
      Wait.until(
          "the broker answers",
          () -> {
            process.requireAlive();
            return !admin.describeCluster().nodes().get().isEmpty();
          });
    }
  }
}
