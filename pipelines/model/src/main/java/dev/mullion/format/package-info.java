/** Turns one record's bytes into a row, and a row into one line of output. */
@NullMarked
package dev.mullion.format;

import org.jspecify.annotations.NullMarked;
