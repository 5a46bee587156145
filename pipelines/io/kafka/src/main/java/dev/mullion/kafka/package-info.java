/** What the Kafka source and the Kafka sink share. */
@NullMarked
package dev.mullion.kafka;

import org.jspecify.annotations.NullMarked;
