package dev.mullion.sink.deliver;

import java.io.Serializable;
import java.util.function.Consumer;

/** Encodes results for a destination that will get them later. */
public interface Staging extends Serializable {
  /**
   * The connection gives {@code blocks} what it would have sent, and refuses the rows that the
   * destination would. A send that fails in any other way must have given no block.
   */
  Destination.Connection open(Consumer<byte[]> blocks) throws Exception;
}
