/** The page that {@code --report} writes, and what is gathered for it during a run. */
@NullMarked
package dev.mullion.report;

import org.jspecify.annotations.NullMarked;
