/** Measures a source's disorder, clocks and keys, for {@code mullion advise}. */
@NullMarked
package dev.mullion.advise;

import org.jspecify.annotations.NullMarked;
