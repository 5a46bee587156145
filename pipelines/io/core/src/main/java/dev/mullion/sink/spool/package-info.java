/** Gathers a finite run's output on disk, so that it can be given out in order, and only whole. */
@NullMarked
package dev.mullion.sink.spool;

import org.jspecify.annotations.NullMarked;
