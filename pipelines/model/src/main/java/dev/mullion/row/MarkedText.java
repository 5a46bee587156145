package dev.mullion.row;

import java.io.Serializable;

/**
 * Text that remembers its source's decimal mark, so that it reads as the same number in every step,
 * even after a join with another source. In all else it is its {@code text}.
 */
public record MarkedText(String text, TextMark mark) implements Serializable {
  @Override
  public String toString() {
    return text;
  }
}
