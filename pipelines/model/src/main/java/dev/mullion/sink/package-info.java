/** What every sink provides, and what it is given. */
@NullMarked
package dev.mullion.sink;

import org.jspecify.annotations.NullMarked;
