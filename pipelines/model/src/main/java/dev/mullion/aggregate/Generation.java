package dev.mullion.aggregate;

import java.io.Serializable;
import java.util.List;

/**
 * The aggregates that a step had from one change of them to the next. Stored inputs, accumulators
 * and results each carry the number of their generation, and this says how to read them.
 * Checkpoints hold it as JSON, by these names.
 *
 * @param calls in the order of their results
 * @param since the event time before which the step already had events when this generation began
 */
public record Generation(List<StoredCall> calls, long since) implements Serializable {
  /**
   * One aggregate.
   *
   * @param text as it is written, without secrets. An aggregate is the same one while this is
   * @param slot the place of its state in an accumulator
   * @param input the place of what it reads among an event's inputs
   */
  public record StoredCall(String text, String function, int slot, int input)
      implements Serializable {}

  public List<String> texts() {
    return calls.stream().map(StoredCall::text).toList();
  }
}
