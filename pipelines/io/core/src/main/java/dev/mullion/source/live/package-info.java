/** What live sources share: Beam's side of reading, and the watermark's metrics. */
@NullMarked
package dev.mullion.source.live;

import org.jspecify.annotations.NullMarked;
