package dev.mullion.transforms.engine;

import org.apache.beam.sdk.annotations.Internal;

/** Marks a type of Beam element that holds a batch of events, though it is not a list. */
@Internal
public interface ManyEvents {}
