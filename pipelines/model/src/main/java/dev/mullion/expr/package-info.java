/** SQL expressions, compiled once into trees that evaluate rows. */
@NullMarked
package dev.mullion.expr;

import org.jspecify.annotations.NullMarked;
