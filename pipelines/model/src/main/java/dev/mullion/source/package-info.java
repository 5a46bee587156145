/** What every source of events provides. */
@NullMarked
package dev.mullion.source;

import org.jspecify.annotations.NullMarked;
