/** Reads Protobuf messages. */
@NullMarked
package dev.mullion.protobuf;

import org.jspecify.annotations.NullMarked;
