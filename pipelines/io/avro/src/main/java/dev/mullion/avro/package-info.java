/** Reads and writes Avro, as files and as messages. */
@NullMarked
package dev.mullion.avro;

import org.jspecify.annotations.NullMarked;
