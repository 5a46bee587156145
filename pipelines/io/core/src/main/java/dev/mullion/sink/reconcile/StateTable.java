package dev.mullion.sink.reconcile;

import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Bytes by text, such as a {@code result_id}, in the runner's state. */
public interface StateTable {
  byte @Nullable [] get(String id);

  void put(String id, byte[] value);

  void remove(String id);

  /** Gives each entry the value that {@code change} returns, or removes it if that is null. */
  void revise(BiFunction<String, byte[], byte @Nullable []> change);
}
