package dev.mullion.transforms.accumulator;

import java.util.List;
import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.Nullable;

/** Values that can be listed in event order. */
@Internal
public interface InOrder {
  /** A new list, or null if there are no values, as SQL's {@code array_agg} gives. */
  @Nullable List<Object> values();
}
