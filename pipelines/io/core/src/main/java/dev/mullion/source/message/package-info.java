/** Makes rows of the messages that a topic or a socket brings. */
@NullMarked
package dev.mullion.source.message;

import org.jspecify.annotations.NullMarked;
