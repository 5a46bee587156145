/** The schema API beside Beam's own Group, both reading from KafkaIO. */
@NullMarked
package dev.mullion.benchmarks.kafkaio;

import org.jspecify.annotations.NullMarked;
