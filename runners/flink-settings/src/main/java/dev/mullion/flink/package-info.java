/**
 * Runs a pipeline on Flink with Mullion's settings. Start at {@link dev.mullion.flink.TunedFlink}.
 */
@NullMarked
package dev.mullion.flink;

import org.jspecify.annotations.NullMarked;
