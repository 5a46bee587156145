package dev.mullion.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;

import dev.mullion.fixtures.StandInRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.Rule;
import org.junit.Test;

/** Avro and Protobuf topics, Parquet in S3 and Avro out, all from the job jar on the cluster. */
public class AvroToLakeIT {
  private static final int EACH = 300;
  private static final long START = Instant.parse("2024-03-19T00:00:00Z").toEpochMilli();
  private static final Schema FIRST = schema("\"int\"", "");
  private static final Schema SECOND =
      schema("\"double\"", ", {\"name\": \"shop\", \"type\": \"string\"}");

  @Rule public final Job job = new Job();

  private static Schema schema(String amount, String more) {
    return new Schema.Parser()
        .parse(
            """
            {"type": "record", "name": "Payment", "fields": [
              {"name": "amount", "type": %s}, {"name": "card", "type": "string"},
              {"name": "ts", "type": {"type": "long", "logicalType": "timestamp-millis"}}%s]}"""
                .formatted(amount, more));
  }

  @Test
  public void aTopicWhoseSchemaChangesReachesParquetInS3ThroughAKill() throws Exception {
    try (StandInRegistry registry = new StandInRegistry(null)) {
      registry.requireLogin("mullion", Servers.SECRET);
      job.named("avro_lake", 2)
          .define(
              """
              s3: {endpoint: "${s3}", region: us-east-1}
              sources:
                payments:
                  kafka: {brokers: "${brokers}", topic: avro_lake}
                  format: avro
                  registry: {url: "%1$s", user: mullion, password: "${env:SECRET}"}
                  time: ts
                  lag: 1h
                notes:
                  kafka: {brokers: "${brokers}", topic: avro_lake_notes}
                  format: protobuf
                  registry: {url: "%1$s", user: mullion, password: "${env:SECRET}"}
                  time: {clock: arrival}
              sinks:
                - {from: payments, file: "s3://lake/${name}", format: parquet, roll: 2s}
                - from: payments
                  kafka: {brokers: "${brokers}", topic: avro_lake_latest, key: [card]}
                  format: avro
                  registry: {url: "%1$s", user: mullion, password: "${env:SECRET}"}
                - {from: notes, kafka: {brokers: "${brokers}", topic: avro_lake_notes_out}}
                - {from: rejected, kafka: {brokers: "${brokers}", topic: avro_lake_rejected}}
              """
                  .formatted(registry.url()));
      Topic.create("avro_lake_latest");
      Topic.create("avro_lake_notes");
      Topic notes = Topic.create("avro_lake_notes_out");
      Topic rejected = Topic.create("avro_lake_rejected");
      int first = registry.add("avro_lake-value", "AVRO", FIRST.toString());
      int second = registry.add("avro_lake-value", "AVRO", SECOND.toString());
      int note =
          registry.add("notes", "PROTOBUF", "syntax = 'proto3'; message Note { string text = 1; }");

      send("avro_lake", List.of("{\"amount\": 1}".getBytes(UTF_8)));
      send("avro_lake_notes", List.of(new byte[] {0, 0, 0, 0, (byte) note, 0, 10, 2, 'h', 'i'}));
      send("avro_lake", payments(0, first, FIRST));
      job.submit("--parallelism=2");
      Rows.await(job, "the lake", expected(1), this::lake);
      Rows.await(job, "the notes", List.of("hi"), () -> notes.rows(List.of("text")));
      job.awaitCheckpoint();

      // The kill comes while records wait for their schema, and the new worker knows none.
      registry.failWith(503);
      int asked = registry.requests();
      send("avro_lake", payments(1, second, SECOND));
      send("avro_lake", payments(2, first, FIRST));
      Wait.until("the job asks for the new schema", () -> registry.requests() > asked);
      Servers.flink().replaceTaskManager();
      registry.failWith(0);

      Rows.await(job, "the lake", expected(3), this::lake);
      assertThat(job.restores(), is(greaterThan(0)));
      List<String> latest =
          IntStream.range(3 * EACH - 7, 3 * EACH)
              .mapToObj(n -> "c" + n % 7 + " " + (START + n) * 1_000)
              .toList();
      Rows.await(job, "the latest of each card", latest, () -> latest(registry));
      Rows.await(
          job,
          "the rejected rows",
          List.of("unreadable avro_lake/0@0"),
          () -> rejected.rows(List.of("reason", "origin")));
      assertThat(
          Files.readString(job.folder().resolve("run-0.log")), not(containsString(Servers.SECRET)));
    }
  }

  private static List<byte[]> payments(int third, int id, Schema schema) throws IOException {
    List<byte[]> messages = new ArrayList<>();
    for (int n = third * EACH; n < (third + 1) * EACH; n++) {
      var record =
          new GenericRecordBuilder(schema)
              .set("card", "c" + n % 7)
              .set("ts", START + n)
              .set("amount", n);
      if (schema.equals(SECOND)) {
        record.set("amount", n + 0.125).set("shop", "s" + n);
      }
      var bytes = new ByteArrayOutputStream();
      bytes.write(ByteBuffer.allocate(5).putInt(1, id).array());
      new GenericDatumWriter<>(schema)
          .write(record.build(), EncoderFactory.get().directBinaryEncoder(bytes, null));
      messages.add(bytes.toByteArray());
    }
    return messages;
  }

  private static List<String> expected(int thirds) {
    return IntStream.range(0, thirds * EACH)
        .mapToObj(
            n -> "c" + n % 7 + " " + (START + n) + " " + n + (n / EACH == 1 ? ".125 s" + n : ".0"))
        .toList();
  }

  private static void send(String topic, List<byte[]> messages) throws Exception {
    Map<String, Object> config = Map.of("bootstrap.servers", Servers.broker().address());
    try (var producer =
        new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
      for (int i = 0; i < messages.size(); i++) {
        producer.send(new ProducerRecord<>(topic, i % 2, null, messages.get(i))).get();
      }
    }
  }

  /** What DuckDB finds in the files, with each {@code result_id} once. */
  private List<String> lake() throws Exception {
    Path copies = Files.createDirectories(job.folder().resolve("lake"));
    List<String> keys = Servers.s3().keys(job.name() + "/part-");
    for (String key : keys) {
      Files.write(copies.resolve(Path.of(key).getFileName()), Servers.s3().bytes(key));
    }
    List<String> rows = new ArrayList<>();
    if (keys.isEmpty()) {
      return rows;
    }
    try (var duck = DriverManager.getConnection("jdbc:duckdb:");
        var statement = duck.createStatement();
        var found =
            statement.executeQuery(
                """
                SELECT DISTINCT result_id, concat_ws(' ', card, epoch_ms(ts), amount::DOUBLE, shop) FROM (
                  FROM read_parquet('%s/*.parquet', union_by_name = true) UNION ALL BY NAME SELECT NULL::TEXT shop)
                WHERE result_id IS NOT NULL"""
                    .formatted(copies))) {
      while (found.next()) {
        rows.add(found.getString(2));
      }
    }
    return rows;
  }

  /** The time of each key's last record, as Avro's own library reads it. */
  private static List<String> latest(StandInRegistry registry) throws Exception {
    Map<String, String> last = new HashMap<>();
    Map<String, Object> config =
        Map.of("bootstrap.servers", Servers.broker().address(), "auto.offset.reset", "earliest");
    try (var consumer =
        new KafkaConsumer<>(config, new StringDeserializer(), new ByteArrayDeserializer())) {
      consumer.assign(
          List.of(
              new TopicPartition("avro_lake_latest", 0),
              new TopicPartition("avro_lake_latest", 1)));
      Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
      while (ends.entrySet().stream()
          .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
        for (var record : consumer.poll(Duration.ofMillis(100))) {
          byte[] value = record.value();
          Schema schema =
              new Schema.Parser().parse(registry.text(ByteBuffer.wrap(value).getInt(1)));
          GenericRecord row =
              new GenericDatumReader<GenericRecord>(schema)
                  .read(null, DecoderFactory.get().binaryDecoder(value, 5, value.length - 5, null));
          last.put(record.key(), record.key() + " " + row.get("ts"));
        }
      }
    }
    return List.copyOf(last.values());
  }
}
