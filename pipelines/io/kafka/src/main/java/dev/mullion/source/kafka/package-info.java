/** Reads a Kafka topic, with a watermark for each partition. */
@NullMarked
package dev.mullion.source.kafka;

import org.jspecify.annotations.NullMarked;
