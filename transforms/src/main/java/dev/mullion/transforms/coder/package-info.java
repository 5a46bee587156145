/** Coders for what Beam's registry has none for. Nothing here is API. */
@NullMarked
package dev.mullion.transforms.coder;

import org.jspecify.annotations.NullMarked;
