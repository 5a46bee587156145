/** Reads and writes Parquet files. */
@NullMarked
package dev.mullion.parquet;

import org.jspecify.annotations.NullMarked;
