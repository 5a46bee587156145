package dev.mullion.cluster;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsInAnyOrder;
import static org.joda.time.Duration.standardHours;
import static org.joda.time.Duration.standardSeconds;

import dev.mullion.kafkaio.KafkaWatermarks;
import dev.mullion.transforms.Aggregate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.UnaryOperator;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.io.kafka.KafkaIO;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.transforms.Count;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.junit.After;
import org.junit.Test;

/**
 * Beam's KafkaIO with Mullion's watermarks, on the broker. A record's value is its time, and the
 * pipeline counts the records of each ten seconds.
 */
public class KafkaIoIT {
  private static final long START = Instant.parse("2024-01-01T00:00:00Z").getMillis();
  private static final long A_CENTURY = 100 * 365 * 86_400L;
  private static final Queue<String> HEARD = new ConcurrentLinkedQueue<>();

  private String topic;
  private PipelineResult running;

  @After
  public void stop() throws Exception {
    if (running != null) {
      running.cancel();
    }
    HEARD.clear();
  }

  @Test
  public void anEmptyPartitionAndABadClockNeitherHoldNorHurry() throws Exception {
    create("kafkaio-empty");
    send(0, 1, 2, A_CENTURY, 3, 12, 25);
    start(watermarks -> watermarks.withIdle(standardHours(1)));
    awaitExactly("0s: 3", "10s: 1");
    send(0, 4);
    awaitExactly("0s: 3", "10s: 1", "late");
  }

  @Test
  public void anIdlePartitionIsLeftOutOnceItsTransactionHasEnded() throws Exception {
    idleBehindATransaction("kafkaio-idle");
  }

  @Test
  public void theSameHoldsWhenKafkaIoReadsAsASplittableDoFn() throws Exception {
    idleBehindATransaction("kafkaio-sdf", "--experiments=use_sdf_read");
  }

  private void idleBehindATransaction(String name, String... options) throws Exception {
    create(name);
    try (Producer<String, String> producer =
        Servers.broker().producer(Map.of("transactional.id", name))) {
      producer.initTransactions();
      send(1, 1, 11);
      send(0, 2, 12, 25, 45);
      producer.beginTransaction();
      producer.send(record(1, 13)).get();
      producer.flush();
      start(
          watermarks -> watermarks.withIdle(standardSeconds(1)).withMaxJump(standardHours(1)),
          options);
      producer.commitTransaction();
    }
    // The commit's marker is never given as a record, and the partition is idle all the same.
    awaitExactly("0s: 2", "10s: 3", "20s: 1");
  }

  private void create(String name) throws Exception {
    topic = name;
    Servers.broker().create(name, 3);
  }

  private void send(int partition, long... seconds) throws Exception {
    try (Producer<String, String> producer = Servers.broker().producer(Map.of())) {
      for (long second : seconds) {
        producer.send(record(partition, second)).get();
      }
    }
  }

  private ProducerRecord<String, String> record(int partition, long second) {
    return new ProducerRecord<>(topic, partition, "key", String.valueOf(START + 1_000 * second));
  }

  private void start(UnaryOperator<KafkaWatermarks<String, String>> settings, String... options)
      throws Exception {
    List<String> all = new ArrayList<>(List.of(options));
    all.add("--blockOnRun=false");
    Pipeline pipeline =
        Pipeline.create(PipelineOptionsFactory.fromArgs(all.toArray(String[]::new)).create());
    KafkaIO.Read<String, String> read =
        KafkaIO.<String, String>read()
            .withBootstrapServers(Servers.broker().address())
            .withTopic(topic)
            .withKeyDeserializer(StringDeserializer.class)
            .withValueDeserializer(StringDeserializer.class)
            .withConsumerConfigUpdates(Map.of("auto.offset.reset", "earliest"))
            .withReadCommitted();
    KafkaWatermarks<String, String> watermarks =
        KafkaWatermarks.of(
            read,
            record -> Instant.ofEpochMilli(Long.parseLong(record.getKV().getValue())),
            Duration.ZERO);
    var counts =
        pipeline
            .apply(read.withTimestampPolicyFactory(settings.apply(watermarks)).withoutMetadata())
            .apply(Aggregate.fixed(standardSeconds(10)).perKey(Count.<String>combineFn()));
    counts
        .finals()
        .apply(
            "Results",
            MapElements.into(TypeDescriptors.booleans())
                .via(
                    row ->
                        HEARD.add(
                            (row.getValue().startMillis() - START) / 1_000
                                + "s: "
                                + row.getValue().value())));
    counts
        .late()
        .apply("Late", MapElements.into(TypeDescriptors.booleans()).via(row -> HEARD.add("late")));
    running = pipeline.run();
  }

  private void awaitExactly(String... rows) throws Exception {
    Wait.until(
        "the pipeline has given " + List.of(rows),
        () -> {
          if (running.getState().isTerminal()) {
            running.waitUntilFinish();
          }
          return HEARD.size() >= rows.length;
        });
    assertThat(HEARD, containsInAnyOrder(rows));
  }
}
