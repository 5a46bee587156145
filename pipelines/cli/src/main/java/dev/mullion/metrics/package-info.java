/** The series that a job shows to Prometheus, through its own port or through Flink's reporters. */
@NullMarked
package dev.mullion.metrics;

import org.jspecify.annotations.NullMarked;
