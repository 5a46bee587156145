/** The kinds of step: each reads its settings and maps them to the library's transforms. */
@NullMarked
package dev.mullion.step;

import org.jspecify.annotations.NullMarked;
