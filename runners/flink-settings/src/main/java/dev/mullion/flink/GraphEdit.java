package dev.mullion.flink;

import org.apache.flink.streaming.api.graph.StreamGraph;

/** A change to the graph that Beam made, before it is submitted. */
interface GraphEdit {
  void applyTo(StreamGraph graph) throws IllegalAccessException;
}
