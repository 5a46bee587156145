/** The rows that jobs work on: their values, keys and encodings. */
@NullMarked
package dev.mullion.row;

import org.jspecify.annotations.NullMarked;
