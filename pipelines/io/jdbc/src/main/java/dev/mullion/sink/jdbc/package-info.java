/** Keeps a database table equal to a step's results. */
@NullMarked
package dev.mullion.sink.jdbc;

import org.jspecify.annotations.NullMarked;
