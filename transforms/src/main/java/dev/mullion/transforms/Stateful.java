package dev.mullion.transforms;

import dev.mullion.transforms.engine.OperationFactory;
import dev.mullion.transforms.engine.Times;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.transforms.display.HasDisplayData;
import org.jspecify.annotations.Nullable;

/**
 * A stateful operation that is still being set up. Its own settings and those here may come in any
 * order, and {@code perKey} or {@code globally} then makes the transform.
 *
 * <pre>{@code
 * Aggregate.sliding(standardHours(1)).withShards(256).every(standardMinutes(1)).perKey(fn)
 * }</pre>
 *
 * @param <SelfT> the operation
 */
public abstract class Stateful<SelfT extends Stateful<SelfT>> implements HasDisplayData {
  Stateful() {}

  abstract StepOptions options();

  abstract SelfT with(StepOptions options);

  /** Adds the operation's own settings. */
  abstract void show(DisplayData.Builder display);

  /**
   * Sets how many groups the keys are hashed into; 64 by default. It bounds the step's useful
   * parallelism, and cannot change while there is state.
   */
  public final SelfT withShards(int shards) {
    return with(options().withShards(shards));
  }

  /**
   * Gives each event the wall clock's time as it arrives, and closes windows by the wall clock,
   * with no further input. Nothing is late, and no two runs give the same results. The step holds
   * the watermark at the wall clock, so the next one waits for its results however slowly they
   * travel.
   */
  public final SelfT inProcessingTime() {
    return with(options().inProcessingTime());
  }

  /** Sets the namespace of the step's metrics; {@code mullion} by default. */
  public final SelfT withMetricsNamespace(String namespace) {
    return with(options().withNamespace(namespace));
  }

  /**
   * Stores {@code label} with the state. Restored state is refused if the operation's settings or
   * the label differ, so name here what only you can know: the key, the function, a coder's
   * version.
   */
  public final SelfT withStateLabel(String label) {
    return with(options().withLabel(label));
  }

  /** The transform for these settings; {@code fn} is the user's function, if it takes one. */
  final <K, V, O> PerKey<K, V, O> transform(
      String name, @Nullable Object fn, OperationFactory<K, V, O> factory) {
    HasDisplayData shown =
        display -> {
          show(display);
          showFunction(fn, display);
        };
    return new PerKey<>(name, shown, factory, options());
  }

  @Override
  public final void populateDisplayData(DisplayData.Builder display) {
    show(display);
    options().show(display);
  }

  static void showFunction(@Nullable Object fn, DisplayData.Builder display) {
    if (fn != null) {
      display.add(DisplayData.item("fn", fn.getClass()));
    }
    if (fn instanceof HasDisplayData described) {
      display.include("fn", described);
    }
  }

  static void showEmission(
      boolean immediate, @Nullable Long lateness, DisplayData.Builder display) {
    if (immediate) {
      display
          .add(DisplayData.item("immediate", true))
          .add(Times.shown("allowedLateness", Emission.of(true, lateness).lateness()));
    }
  }
}
