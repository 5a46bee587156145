package dev.mullion.format;

import dev.mullion.row.Row;
import dev.mullion.row.ValueType;
import java.io.Serializable;
import java.util.Map;

/** A {@link MessageFormat} with one sink's settings. It travels to the workers. */
public interface MessageWriting extends Serializable {
  /** Makes a message of a row. It belongs to one thread. */
  interface Encoder {
    /**
     * Writes one row.
     *
     * @throws BadValueException if the row can never be written
     * @throws SchemaUnavailableException if it must be tried again later
     */
    byte[] encode(Row row) throws SchemaUnavailableException;
  }

  /** Whether it has a type for times, and so wants a source's time field as one. */
  default boolean hasTypes() {
    return false;
  }

  /** Refuses, where the job is launched, what waiting would not cure: a wrong password. */
  default void check() {}

  /**
   * An encoder for one thread.
   *
   * @param known the fields that every row has, in order
   */
  Encoder encoder(String topic, Map<String, ValueType> known);
}
