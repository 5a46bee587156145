package dev.mullion.source.sequence;

import java.io.Serializable;

/**
 * A place between two records of a {@link Sequence}. Checkpoints hold it.
 *
 * @param part the number of the file
 * @param offset how much of that part comes before, in the sequence's own unit
 * @param line the line on which the rest begins, from 1
 */
public record Mark(int part, long offset, long line) implements Serializable {
  public static final Mark START = startOf(0);
  public static final Mark END = startOf(Integer.MAX_VALUE);

  public static Mark startOf(int part) {
    return new Mark(part, 0, 1);
  }
}
