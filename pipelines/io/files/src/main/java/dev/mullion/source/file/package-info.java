/** Reads CSV, JSON and text files, as a source or as a lookup table. */
@NullMarked
package dev.mullion.source.file;

import org.jspecify.annotations.NullMarked;
