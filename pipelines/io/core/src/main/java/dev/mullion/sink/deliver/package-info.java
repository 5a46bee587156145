/** Sends results to a system that may be slow or down: in batches, in order, at least once. */
@NullMarked
package dev.mullion.sink.deliver;

import org.jspecify.annotations.NullMarked;
