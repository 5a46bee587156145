/** Prints results to standard output. */
@NullMarked
package dev.mullion.sink.console;

import org.jspecify.annotations.NullMarked;
