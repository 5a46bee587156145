/**
 * What steps do to each row, before and after the library's transforms. Savepoints hold the names
 * of {@code Keyed}'s coder and of {@code TopStep}, so those two stay in this package.
 */
@NullMarked
package dev.mullion.step;

import org.jspecify.annotations.NullMarked;
