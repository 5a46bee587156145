/**
 * What each aggregate remembers, how it merges and how it is stored. The library's {@code
 * AggregateFns} and a job file's {@code compute} both run on these. None of it is API.
 */
@NullMarked
package dev.mullion.transforms.accumulator;

import org.jspecify.annotations.NullMarked;
