/** Reads a job file's settings, and says where each mistake is. */
@NullMarked
package dev.mullion.job;

import org.jspecify.annotations.NullMarked;
