/** Speaks Confluent's REST API to a Schema Registry, and reads its framing of messages. */
@NullMarked
package dev.mullion.registry;

import org.jspecify.annotations.NullMarked;
