/** What runners differ in, and how a step follows a watermark that its runner does not show it. */
@Internal
@NullMarked
package dev.mullion.transforms.runner;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
