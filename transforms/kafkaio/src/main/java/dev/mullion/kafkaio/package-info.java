/** Mullion's watermark rules for Beam's KafkaIO. */
@NullMarked
package dev.mullion.kafkaio;

import org.jspecify.annotations.NullMarked;
