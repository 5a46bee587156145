/** How a source reads the time of each event, and how those times move its watermark. */
@NullMarked
package dev.mullion.time;

import org.jspecify.annotations.NullMarked;
