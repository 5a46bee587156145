package dev.mullion.transforms.store;

/** The aggregate of a range: its output, how many events it covers, and their highest mark. */
public record RangeAggregate<O>(O value, long count, long mark) {}
