/** Writes results to a Kafka topic. */
@NullMarked
package dev.mullion.sink.kafka;

import org.jspecify.annotations.NullMarked;
