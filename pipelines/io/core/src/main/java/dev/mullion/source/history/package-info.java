/** A source that reads the past from files, and goes on from a live input. */
@NullMarked
package dev.mullion.source.history;

import org.jspecify.annotations.NullMarked;
