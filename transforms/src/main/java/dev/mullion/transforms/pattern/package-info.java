/** Internal: the parser, the automaton and the state behind {@code Match}. */
@NullMarked
package dev.mullion.transforms.pattern;

import org.jspecify.annotations.NullMarked;
