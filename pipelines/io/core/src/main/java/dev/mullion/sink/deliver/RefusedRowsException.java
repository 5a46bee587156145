package dev.mullion.sink.deliver;

import java.util.Map;

/** A destination refused a batch for what is in it. The connection can still be used. */
public final class RefusedRowsException extends Exception {
  private static final long serialVersionUID = 1;

  private final Map<Integer, Refusal> byIndex;
  private final boolean namesRows;

  /** It does not say for which row, so the batch is sent again in smaller parts. */
  public RefusedRowsException(Refusal refusal) {
    this(Map.of(0, refusal), false);
  }

  /** It refused the rows at these places in the batch, and has taken all the others. */
  public RefusedRowsException(Map<Integer, Refusal> byIndex) {
    this(byIndex, true);
  }

  private RefusedRowsException(Map<Integer, Refusal> byIndex, boolean namesRows) {
    super(byIndex.values().iterator().next().problem());
    this.byIndex = Map.copyOf(byIndex);
    this.namesRows = namesRows;
  }

  /** The refused rows of a batch of {@code size}, or none if it is not known which they are. */
  Map<Integer, Refusal> among(int size) {
    return namesRows || size == 1 ? byIndex : Map.of();
  }
}
