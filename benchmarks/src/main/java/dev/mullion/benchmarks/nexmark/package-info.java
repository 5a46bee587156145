/** The Nexmark queries on an auction site's events, as job files beside Flink SQL. */
@NullMarked
package dev.mullion.benchmarks.nexmark;

import org.jspecify.annotations.NullMarked;
