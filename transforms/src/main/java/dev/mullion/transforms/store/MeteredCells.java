package dev.mullion.transforms.store;

import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.metrics.Counter;
import org.apache.beam.sdk.metrics.MetricName;
import org.apache.beam.sdk.metrics.Metrics;
import org.apache.beam.sdk.options.ExperimentalOptions;
import org.apache.beam.sdk.options.PipelineOptions;
import org.jspecify.annotations.Nullable;

/**
 * Counts the bytes in a step's cells, for a run that has no checkpoint whose size would tell. Each
 * write costs a read, so it is done only on request.
 */
@Internal
public final class MeteredCells implements Cells {
  /** The counter of the bytes that this run has added to the step's state, less those removed. */
  public static final String BYTES = "stateBytes";

  /** The gauge by which a runner tells the full size of its last checkpoint, which says more. */
  public static final MetricName CHECKPOINT_BYTES = MetricName.named("mullion.job", "checkpoint");

  private static final String EXPERIMENT = "mullion_meter_state";

  private final Cells cells;
  private final Counter bytes;

  private MeteredCells(Cells cells, String step) {
    this.cells = cells;
    this.bytes = Metrics.counter(step, BYTES);
  }

  /** Makes every step of the pipeline with these options count its bytes. */
  public static void request(PipelineOptions options) {
    ExperimentalOptions.addExperiment(options.as(ExperimentalOptions.class), EXPERIMENT);
  }

  public static Cells ifRequested(Cells cells, String step, PipelineOptions options) {
    return ExperimentalOptions.hasExperiment(options, EXPERIMENT)
        ? new MeteredCells(cells, step)
        : cells;
  }

  @Override
  public byte @Nullable [] get(CellId id) {
    return cells.get(id);
  }

  @Override
  public void put(CellId id, byte[] value) {
    bytes.inc(value.length - sizeOf(id));
    cells.put(id, value);
  }

  @Override
  public void remove(CellId id) {
    bytes.dec(sizeOf(id));
    cells.remove(id);
  }

  @Override
  public Iterable<CellId> ids() {
    return cells.ids();
  }

  private long sizeOf(CellId id) {
    byte[] value = cells.get(id);
    return value == null ? 0 : value.length;
  }
}
