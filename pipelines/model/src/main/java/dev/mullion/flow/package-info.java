/** What running sources, steps and sinks share: their counters, and the names of rows. */
@NullMarked
package dev.mullion.flow;

import org.jspecify.annotations.NullMarked;
