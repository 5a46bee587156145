/** Writes a live job's results to a folder of files. */
@NullMarked
package dev.mullion.sink.rolling;

import org.jspecify.annotations.NullMarked;
