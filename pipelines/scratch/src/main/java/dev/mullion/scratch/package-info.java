/** Internal: folders that do not outlast their run. */
@NullMarked
package dev.mullion.scratch;

import org.jspecify.annotations.NullMarked;
