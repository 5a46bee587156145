/** Posts results to a web service. */
@NullMarked
package dev.mullion.sink.http;

import org.jspecify.annotations.NullMarked;
