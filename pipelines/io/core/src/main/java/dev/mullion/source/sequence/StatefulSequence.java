package dev.mullion.source.sequence;

import com.fasterxml.jackson.databind.JsonNode;

/** A sequence whose marks mean what they did only if something of its first launch is kept. */
public interface StatefulSequence extends Sequence {
  /** What a checkpoint keeps beside the mark. */
  JsonNode state();

  /** This sequence as it was when it gave {@code state}. */
  Sequence withState(JsonNode state);
}
