package dev.mullion.transforms;

/**
 * Implemented by a {@code CombineFn} whose accumulator grows with its input, as an exact
 * percentile's or distinct count's does.
 *
 * <p>Without this, such an accumulator is copied into every partial aggregate above it and merged
 * anew for each answer. With it, each value is stored once, in partial aggregates of bounded size,
 * and an answer costs only the partial aggregates that entered or left the range since the one
 * before.
 *
 * @param <AccumT> the function's accumulator
 * @param <OutputT> the function's output
 */
public interface KeepsValues<AccumT, OutputT> {
  /**
   * Returns an accumulator with the fixed-size part of {@code partial} and none of its kept values.
   * The result is only read, so it may share objects with {@code partial}.
   */
  AccumT summarize(AccumT partial);

  /**
   * Returns an empty tally. Tallies are never stored: they are rebuilt from the partial aggregates.
   */
  Tally<AccumT, OutputT> newTally();

  /** The kept values of a range, in a form that is cheap to update and to query. */
  interface Tally<AccumT, OutputT> {
    /** Adds the values of {@code partial}, without changing it or keeping it. */
    void add(AccumT partial);

    /**
     * Removes the values of {@code partial}, each of which was added, though maybe in other partial
     * aggregates.
     */
    void remove(AccumT partial);

    /**
     * The output for the range, given the merged {@linkplain #summarize summaries} of its partial
     * aggregates.
     */
    OutputT extract(AccumT summary);
  }
}
