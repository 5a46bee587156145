/** Reads records that have one fixed order, such as a file's, as a batch or as a stream. */
@NullMarked
package dev.mullion.source.sequence;

import org.jspecify.annotations.NullMarked;
