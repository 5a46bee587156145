/** Runs a planned job, and accounts for its events. */
@NullMarked
package dev.mullion.run;

import org.jspecify.annotations.NullMarked;
