package dev.mullion.sink.kafka;

import dev.mullion.job.Settings;
import dev.mullion.kafka.KafkaTopic;
import dev.mullion.sink.Feed;
import dev.mullion.sink.SinkContext;
import dev.mullion.sink.deliver.DeliveringSink;
import dev.mullion.sink.deliver.Delivery;
import dev.mullion.sink.deliver.Destination;
import java.time.ZoneId;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerConfig;

/** {@code kafka: {brokers, topic, properties, retry_for}}: JSON, keyed by {@code result_id}. */
public final class KafkaSink implements DeliveringSink {
  private static final int BATCH_SIZE = 10_000;
  private static final Map<String, String> RESERVED =
      Map.of(
          ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG, "cannot be set; keys are result_id, as text",
          ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG, "cannot be set; values are JSON",
          ProducerConfig.TRANSACTIONAL_ID_CONFIG,
              "cannot be set; results are written at least once, keyed by result_id");

  private final KafkaTopic topic;
  private final ZoneId zone;
  private final Delivery delivery;

  public KafkaSink(Settings entry, SinkContext context) {
    Settings kafka =
        entry
            .only("kafka")
            .require("kafka")
            .settings()
            .only("brokers", "topic", "properties", Delivery.RETRY_FOR);
    topic = KafkaTopic.of(kafka, ProducerConfig.configDef(), RESERVED);
    zone = context.zone();
    delivery = Delivery.of(topic.toString(), BATCH_SIZE, kafka, context);
  }

  @Override
  public Delivery delivery() {
    return delivery;
  }

  @Override
  public Destination destination(Feed feed) {
    return new TopicWriter.Opener(topic, zone, feed);
  }
}
