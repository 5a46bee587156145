/** The one way in which a source's records enter a pipeline, whether they end or not. */
@NullMarked
package dev.mullion.source.read;

import org.jspecify.annotations.NullMarked;
