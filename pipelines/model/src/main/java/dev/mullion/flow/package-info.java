/**
 * What passes between steps: the shape of their rows when planning, and the streams when running.
 */
@NullMarked
package dev.mullion.flow;

import org.jspecify.annotations.NullMarked;
