package dev.mullion.sink.deliver;

import dev.mullion.sink.Result;
import dev.mullion.transforms.event.Event;
import java.io.Serializable;
import java.util.List;

/** A place that takes results. It travels to the workers, and each opens its own connection. */
public interface Destination extends Serializable {
  /**
   * Used by one thread. After any failure but {@link RefusedRowsException} it is closed, and a new
   * one gets the same batch.
   */
  interface Connection {
    /**
     * Returns only when the destination has every result for good.
     *
     * @throws RefusedRowsException if the fault may lie in some of the rows
     * @throws DeliveryException to say whether and when to try again; any other failure is retried
     */
    void send(List<Event<Result>> batch) throws Exception;

    /**
     * Shows how the next batch begins, each time that it grows. A connection that can send without
     * waiting may start now, and leave {@link #send} only the rest and the wait.
     */
    default void preview(List<Event<Result>> batchSoFar) throws Exception {}

    /**
     * Shows whether the destination still takes what it took before, when it has refused many rows.
     * The batch holds one such row, or none if there has been none. Throws as {@link #send} does.
     */
    default void rehearse(List<Event<Result>> batch) throws Exception {
      send(batch);
    }

    /** Removes the earlier panes of a result that was rejected, if the destination can. */
    default void withdraw(Event<Result> result) throws Exception {}

    default void close() throws Exception {}
  }

  Connection open() throws Exception;
}
