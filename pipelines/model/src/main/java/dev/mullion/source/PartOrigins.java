package dev.mullion.source;

import java.io.Serializable;

/** Names one source's records. Workers call it, for late and rejected rows and for result ids. */
@FunctionalInterface
public interface PartOrigins extends Serializable {
  /** Returns {@code file:line} or {@code topic/partition@offset}. */
  String describe(int part, long offset);

  /**
   * What stands for the record in a {@code result_id}, unless its position has a {@link
   * Fingerprint}. A source whose origins may come to name other records adds what tells them apart.
   */
  default String identify(int part, long offset) {
    return describe(part, offset);
  }
}
