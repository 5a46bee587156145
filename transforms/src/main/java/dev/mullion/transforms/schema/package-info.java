/**
 * The operations on collections that have a Beam schema; start at {@link
 * dev.mullion.transforms.schema.GroupRows}.
 */
@NullMarked
package dev.mullion.transforms.schema;

import org.jspecify.annotations.NullMarked;
