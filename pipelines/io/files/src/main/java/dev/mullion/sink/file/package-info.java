/** Writes a finite run's results to a file, which appears only when it is whole. */
@NullMarked
package dev.mullion.sink.file;

import org.jspecify.annotations.NullMarked;
