package dev.mullion.benchmarks.kafkaio;

import dev.mullion.benchmarks.harness.Trial;
import dev.mullion.benchmarks.live.TrialTopics;
import dev.mullion.benchmarks.stream.Events;
import dev.mullion.cluster.Broker;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.kafka.CustomTimestampPolicyWithLimitedDelay;
import org.apache.beam.sdk.io.kafka.KafkaIO;
import org.apache.beam.sdk.io.kafka.KafkaRecord;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PCollection;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.joda.time.Duration;
import org.joda.time.Instant;

/** The seeded events as {@link Charge}s in a topic, with a partition for each reader. */
final class ChargeTopic {
  static final Events EVENTS = new Events(1_000, 1_000, Events.Shape.IN_ORDER);

  private static final String NAME = "charges";
  private static final long RECORDS = 30_000_000;
  private static final LongAdder READ = new LongAdder();

  private ChargeTopic() {}

  static long records(Trial run) {
    return blocks(run) * Events.BLOCK;
  }

  private static long blocks(Trial run) {
    return run.settings().scaled(RECORDS / Events.BLOCK);
  }

  /** Fills the topic, unless an earlier run has, and returns the broker's address. */
  static String prepare(Trial run) throws Exception {
    Broker broker = TrialTopics.broker(run);
    if (TrialTopics.createOnce(broker, NAME, Trial.PARALLELISM)) {
      try (var producer = TrialTopics.bulkProducer(broker)) {
        for (long block = 0; block < blocks(run); block++) {
          EVENTS.generate(
              block,
              (key, value, time) -> {
                byte[] charge = Charge.encode(time, value, "card-" + key);
                var unused =
                    producer.send(
                        new ProducerRecord<>(NAME, (int) (key % Trial.PARALLELISM), null, charge));
              });
        }
      }
    }
    return broker.address();
  }

  /** A Beam element for each record, timed by its own field. */
  static PCollection<Charge> read(Pipeline pipeline, String brokers) {
    return pipeline
        .apply(
            "Read",
            KafkaIO.readBytes()
                .withBootstrapServers(brokers)
                .withTopic(NAME)
                .withConsumerConfigUpdates(
                    Map.of("auto.offset.reset", "earliest", "max.poll.records", 10_000))
                .withTimestampPolicyFactory(
                    (partition, restored) ->
                        new CustomTimestampPolicyWithLimitedDelay<>(
                            record ->
                                Instant.ofEpochMilli(Charge.timeOf(record.getKV().getValue())),
                            Duration.standardSeconds(1),
                            restored)))
        .apply("Decode", ParDo.of(new DecodeFn()));
  }

  /** The records that this JVM has read. Under back-pressure the readers keep the job's pace. */
  static long recordsRead() {
    return READ.sum();
  }

  private static final class DecodeFn extends DoFn<KafkaRecord<byte[], byte[]>, Charge> {
    private static final int COUNTED_TOGETHER = 64;

    private transient int uncounted;

    @ProcessElement
    public void process(ProcessContext context) {
      context.output(Charge.decode(context.element().getKV().getValue()));
      if (++uncounted == COUNTED_TOGETHER) {
        READ.add(uncounted);
        uncounted = 0;
      }
    }
  }
}
