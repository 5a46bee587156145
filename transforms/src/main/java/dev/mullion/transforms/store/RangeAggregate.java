package dev.mullion.transforms.store;

import org.apache.beam.sdk.annotations.Internal;

/** The aggregate of a range: its output, how many events it covers, and their highest mark. */
@Internal
public record RangeAggregate<O>(O value, long count, long mark) {}
