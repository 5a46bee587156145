/** {@code mullion init}: looks at data, and writes a first job for it. */
@NullMarked
package dev.mullion.init;

import org.jspecify.annotations.NullMarked;
