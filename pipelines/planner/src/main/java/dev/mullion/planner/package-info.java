/** Turns a plan into a Beam pipeline, by mapping each step to the library's transforms. */
@NullMarked
package dev.mullion.planner;

import org.jspecify.annotations.NullMarked;
