package dev.mullion.benchmarks.payments;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.benchmarks.harness.Trial;
import dev.mullion.benchmarks.live.TrialTopics;
import dev.mullion.cluster.Broker;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The {@link Payments} in a topic of four partitions, keyed by card. */
public enum PaymentTopic {
  JSON,
  AVRO;

  static final String AVRO_SCHEMA =
      """
      {"type": "record", "name": "Payment", "fields": [
        {"name": "id", "type": "string"},
        {"name": "ts", "type": {"type": "long", "logicalType": "timestamp-millis"}},
        {"name": "card", "type": "string"},
        {"name": "shop", "type": "string"},
        {"name": "amount", "type": {"type": "bytes", "logicalType": "decimal", "precision": 12, "scale": 2}},
        {"name": "currency", "type": "string"},
        {"name": "status", "type": "string"},
        {"name": "country", "type": "string"},
        {"name": "note", "type": "string"}]}
      """;

  private static final int PARTITIONS = 4;
  private static final Schema SCHEMA = new Schema.Parser().parse(AVRO_SCHEMA);

  String topic() {
    return "payments-" + name().toLowerCase(Locale.ROOT);
  }

  /** Fills the topic, unless an earlier run has, and returns the broker's address. */
  String prepare(Trial run) throws Exception {
    Broker broker = TrialTopics.broker(run);
    if (!TrialTopics.createOnce(broker, topic(), PARTITIONS)) {
      return broker.address();
    }
    try (var producer = TrialTopics.bulkProducer(broker)) {
      for (Iterator<List<String>> all = Payments.generate(run.settings()); all.hasNext(); ) {
        List<String> payment = all.next();
        byte[] card = payment.get(Payments.FIELDS.indexOf("card")).getBytes(UTF_8);
        // A record that is lost shows as results that differ from DuckDB's.
        var unused = producer.send(new ProducerRecord<>(topic(), card, encode(payment)));
      }
    }
    return broker.address();
  }

  private byte[] encode(List<String> payment) throws IOException {
    if (this == JSON) {
      return Payments.json(payment).getBytes(UTF_8);
    }
    GenericRecord record = new GenericData.Record(SCHEMA);
    for (int i = 0; i < payment.size(); i++) {
      String value = payment.get(i);
      record.put(
          i,
          switch (Payments.FIELDS.get(i)) {
            case "ts" -> Instant.parse(value).toEpochMilli();
            case "amount" -> ByteBuffer.wrap(new BigDecimal(value).unscaledValue().toByteArray());
            default -> value;
          });
    }
    var bytes = new ByteArrayOutputStream();
    new GenericDatumWriter<GenericRecord>(SCHEMA)
        .write(record, EncoderFactory.get().directBinaryEncoder(bytes, null));
    return bytes.toByteArray();
  }
}
