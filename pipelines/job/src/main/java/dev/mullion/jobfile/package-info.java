/** Reads a job file into a plan, and gives each mistake its file and line. */
@NullMarked
package dev.mullion.jobfile;

import org.jspecify.annotations.NullMarked;
