/** A step's {@code compute}: all of its aggregates as one mergeable Beam {@code CombineFn}. */
@NullMarked
package dev.mullion.aggregate;

import org.jspecify.annotations.NullMarked;
