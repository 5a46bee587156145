package dev.mullion.sink.outbox;

import dev.mullion.sink.deliver.Delivery;
import dev.mullion.sink.deliver.Destination;
import java.io.Serializable;
import java.util.Optional;

/** A destination that can take each row once. It travels to the workers. */
public interface Outlet extends Serializable {
  /**
   * Used by one thread. Its methods throw as those of a {@link Destination.Connection} do, and may
   * be called again after any failure.
   */
  interface Session {
    /** What the ledger says. It may lag a little. */
    Optional<Stamp> ledger() throws Exception;

    /** Atomically sets the ledger to {@code next} if it is {@code expected}, and tells whether. */
    boolean advance(Optional<Stamp> expected, Stamp next) throws Exception;

    /**
     * Makes visible the rows that are not yet. Other processes may be at the same parcel, at any
     * time before or after.
     */
    void publish(Parcel parcel) throws Exception;

    /** Whether the destination may have forgotten that {@code parcel} was published. */
    default boolean mayHaveForgotten(Parcel parcel) throws Exception {
      return false;
    }

    default void close() {}
  }

  Delivery delivery();

  /** Where the marks of the parcels that are staged now will be, if that can change. */
  default String place() {
    return "";
  }

  /** Connects to nothing yet. {@code ledger} is a name of letters, digits, {@code _} and dashes. */
  Session session(String ledger);
}
