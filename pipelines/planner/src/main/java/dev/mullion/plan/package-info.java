/** Turns a job file into a checked plan, and the plan into a Beam pipeline. */
@NullMarked
package dev.mullion.plan;

import org.jspecify.annotations.NullMarked;
