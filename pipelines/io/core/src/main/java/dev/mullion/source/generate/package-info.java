/** Makes up orders from a seed, for trying a job without data. */
@NullMarked
package dev.mullion.source.generate;

import org.jspecify.annotations.NullMarked;
