/** Reads lines from a TCP server. */
@NullMarked
package dev.mullion.source.socket;

import org.jspecify.annotations.NullMarked;
