/** Reads a job file into a plan. */
@NullMarked
package dev.mullion.jobfile;

import org.jspecify.annotations.NullMarked;
