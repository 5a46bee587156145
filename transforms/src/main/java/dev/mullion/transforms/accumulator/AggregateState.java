package dev.mullion.transforms.accumulator;

import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import org.apache.beam.sdk.annotations.Internal;

/**
 * What an aggregate remembers of its inputs. Its result must depend on the events alone, not on the
 * order or grouping in which they were added and merged.
 *
 * <p>Savepoints hold the encoding, so it must not change.
 */
@Internal
public interface AggregateState {
  /** Adds what the aggregate took from an event. Nulls never get here. */
  void add(Object input, Event<?> event);

  /** Adds a number of at most 18 digits and places, which most states take without an object. */
  default void addDecimal(long unscaled, int scale, Event<?> event) {
    add(BigDecimal.valueOf(unscaled, scale), event);
  }

  /** Adds a state of the same class, without changing it or sharing anything mutable with it. */
  void merge(AggregateState other);

  void encode(OutputStream out) throws IOException;

  /** Fills a new state from what {@link #encode} wrote. */
  void decode(InputStream in) throws IOException;

  /** A state that grows with its input. */
  interface Growing extends AggregateState {
    Tally newTally();
  }

  /** The values of many {@link Growing} states. It answers the same questions as one of them. */
  interface Tally {
    void merge(AggregateState piece);

    /** Removes values, each of which was added, though maybe as part of other pieces. */
    void remove(AggregateState piece);

    /** What answers for the range, given the merged summaries of its pieces. */
    default Object beside(AggregateState summary) {
      return this;
    }
  }
}
