/** The aggregates of job files as Beam {@code CombineFn}s. Start with {@code AggregateFns}. */
@NullMarked
package dev.mullion.transforms.combine;

import org.jspecify.annotations.NullMarked;
