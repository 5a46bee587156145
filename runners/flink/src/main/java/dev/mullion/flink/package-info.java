/** Job files on Flink, on top of the settings that {@code mullion-flink} has in this package. */
@NullMarked
package dev.mullion.flink;

import org.jspecify.annotations.NullMarked;
