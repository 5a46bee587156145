/**
 * Judges what the fault campaign's job wrote, by a plain computation over its input. Nothing here
 * uses Mullion's code or a server.
 */
@NullMarked
package dev.mullion.cluster.audit;

import org.jspecify.annotations.NullMarked;
