package com.example.live;

import static org.joda.time.Duration.standardSeconds;

import dev.mullion.kafkaio.KafkaWatermarks;
import org.apache.beam.sdk.io.kafka.KafkaIO;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.joda.time.Instant;

/** Reads a topic of clicks, each with the time that its sender stamped. */
public final class Clicks {
  private Clicks() {}

  public static KafkaIO.Read<String, String> from(String brokers) {
    KafkaIO.Read<String, String> read =
        KafkaIO.<String, String>read()
            .withBootstrapServers(brokers)
            .withTopic("clicks")
            .withKeyDeserializer(StringDeserializer.class)
            .withValueDeserializer(StringDeserializer.class)
            .withReadCommitted();
    KafkaIO.Read<String, String> timed =
        read.withTimestampPolicyFactory(
            KafkaWatermarks.of(
                    read,
                    record -> Instant.ofEpochMilli(record.getTimestamp()),
                    standardSeconds(10))
                .withIdle(standardSeconds(30)));
    return timed;
  }
}
