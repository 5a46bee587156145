package dev.mullion.init;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the user says of the data. All but its {@code name} is written as in a job file, and so may
 * hold {@code ${env:NAME}}.
 *
 * @param name a file, a glob or, with {@code brokers}, a topic
 * @param properties those of the Kafka client
 * @param s3 the job's settings for an object store
 * @param settings any of the source's, which are then not guessed
 */
public record InitRequest(
    String name,
    @Nullable String brokers,
    Map<String, String> properties,
    Map<String, String> s3,
    Map<String, String> settings) {}
