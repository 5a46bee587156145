package dev.mullion.sink;

import dev.mullion.job.Settings;

/** Adds a kind of sink. Implementations on the class path are found by {@code ServiceLoader}. */
public interface SinkProvider {
  /** The key that chooses this sink in a job file, as {@code file} and {@code kafka} do. */
  String key();

  /** Reads one entry of {@code sinks}. Its {@code from} and {@code emit_from} are seen to. */
  Sink create(Settings settings, SinkContext context);
}
