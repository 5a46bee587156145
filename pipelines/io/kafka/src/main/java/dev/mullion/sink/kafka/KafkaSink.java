package dev.mullion.sink.kafka;

import dev.mullion.format.Formats;
import dev.mullion.format.MessageFormat;
import dev.mullion.format.MessageWriting;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.kafka.KafkaTopic;
import dev.mullion.row.Field;
import dev.mullion.row.Rejected;
import dev.mullion.sink.Feed;
import dev.mullion.sink.Result;
import dev.mullion.sink.SinkContext;
import dev.mullion.sink.SinkExpression;
import dev.mullion.sink.deliver.DeliveringSink;
import dev.mullion.sink.deliver.Delivery;
import dev.mullion.sink.deliver.Destination;
import dev.mullion.sink.deliver.Undeliverable;
import dev.mullion.sink.outbox.Outbox;
import dev.mullion.transforms.event.EventStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.beam.sdk.values.PCollection;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.jspecify.annotations.Nullable;

/**
 * {@code kafka: {brokers, topic, key, properties, retry_for}}, with a {@code format} and a {@code
 * delivery} beside it: a record for each row, keyed by {@code result_id} or by {@code key}.
 */
public final class KafkaSink implements DeliveringSink {
  private static final int BATCH_SIZE = 10_000;

  private static final Map<String, String> RESERVED =
      Map.of(
          ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG, "cannot be set; keys are result_id, as text",
          ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG,
              "cannot be set; values are JSON, or what format says",
          ProducerConfig.TRANSACTIONAL_ID_CONFIG,
              "cannot be set; for transactions, put delivery: exactly_once beside kafka");

  private static final Map<String, String> AGAINST_TRANSACTIONS =
      Map.of(
          ProducerConfig.ACKS_CONFIG, "[01]",
          ProducerConfig.RETRIES_CONFIG, "0",
          ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, "(?i)false",
          ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, "[6-9]|\\d{2,}");

  private final KafkaTopic topic;
  private final Delivery delivery;
  private final MessageWriting values;
  private final List<Setting> keyFields;
  private final @Nullable RecordKey key;
  private final boolean exactlyOnce;

  public KafkaSink(Settings entry, SinkContext context) {
    MessageFormat format = Formats.forMessages(entry);
    Settings kafka =
        entry
            .only(
                Stream.concat(Stream.of("kafka", "format", Outbox.DELIVERY), format.keys().stream())
                    .toList())
            .require("kafka")
            .settings()
            .only("brokers", "topic", "key", "properties", Delivery.RETRY_FOR);
    topic = KafkaTopic.of(kafka, ProducerConfig.configDef(), RESERVED);
    delivery = Delivery.of(topic.toString(), BATCH_SIZE, kafka, context);
    values =
        format
            .writing(entry, context.zone())
            .orElseThrow(
                () ->
                    entry
                        .require("format")
                        .invalid("can be read but not written; use json or avro"));
    keyFields = kafka.find("key").map(Setting::list).orElse(List.of());
    key = kafka.find("key").map(fields -> RecordKey.read(fields, context.zone())).orElse(null);
    exactlyOnce = Outbox.isChosenIn(entry);
    if (exactlyOnce) {
      kafka.find("properties").map(Setting::settings).ifPresent(KafkaSink::refuseWeakerWrites);
    }
  }

  private static void refuseWeakerWrites(Settings properties) {
    AGAINST_TRANSACTIONS.forEach(
        (name, values) ->
            properties
                .find(name)
                .filter(given -> given.text().strip().matches(values))
                .ifPresent(
                    given -> {
                      throw given.invalid("does not work with delivery: exactly_once; remove it");
                    }));
  }

  @Override
  public boolean isExactlyOnce() {
    return exactlyOnce;
  }

  @Override
  public Delivery delivery() {
    return delivery;
  }

  @Override
  public Destination destination(Feed feed) {
    return new TopicWriter.Opener(topic, new RecordEncoding(feed, key, values));
  }

  @Override
  public List<String> rowKey() {
    return key == null ? List.of() : key.fields().stream().map(Field::name).toList();
  }

  @Override
  public void check(Feed feed) {
    keyFields.forEach(field -> SinkExpression.requireField(field.text(), field, feed));
  }

  @Override
  public void prepare(Feed feed) {
    values.check();
    DeliveringSink.super.prepare(feed);
    if (exactlyOnce) {
      delivery.probe(
          () -> {
            TopicSession.probe(topic.name(), new ConnectedBrokers(topic));
            return batch -> {};
          });
    }
  }

  @Override
  public void write(EventStream<Result> results, String name, Feed feed) {
    DeliveringSink.super.write(latest(results, name, feed), name, feed);
  }

  @Override
  public PCollection<Rejected> writeOrReject(
      EventStream<Result> results, Undeliverable undeliverable) {
    Feed feed = undeliverable.feed();
    return new Outbox(
            exactlyOnce,
            new RecordStager.Opener(topic, new RecordEncoding(feed, key, values)),
            new TopicSession.Opener(topic, delivery))
        .writeOrReject(
            latest(results, undeliverable.sink(), feed),
            undeliverable,
            rows -> DeliveringSink.super.writeOrReject(rows, undeliverable));
  }

  private EventStream<Result> latest(EventStream<Result> results, String name, Feed feed) {
    return key == null ? results : LatestByKey.of(results, name, key, feed);
  }
}
