package dev.mullion.source.live;

import dev.mullion.row.Row;
import dev.mullion.source.Source;
import dev.mullion.source.read.BatchOutputs;
import dev.mullion.source.read.RecordBatch;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Timing;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.Read;

/** Reads a {@link Tap}, into a pipeline or without one. */
public final class LiveRead {

  private LiveRead() {}

  /** Adds the job's source {@code source} to the pipeline, as transforms under {@code name}. */
  public static Source.Output into(
      Pipeline pipeline, String name, String source, Tap.Opener input, Timing timing) {
    return BatchOutputs.of(
        pipeline.apply(name, Read.from(new TapSource(source, input, pipeline.getOptions()))),
        name + ":Sort",
        timing);
  }

  /** Shows {@code visitor} the whole input, until that ends or the visitor has had enough. */
  public static void scan(Tap.Opener input, Source.Visitor visitor) {
    try (Tap tap = input.open(0, 1, null)) {
      while (tap.watermark() != Tap.ENDED) {
        RecordBatch batch = tap.next();
        if (batch != null) {
          batch.rejected().forEach(visitor::rejected);
          for (Event<Row> event : batch.events()) {
            if (!visitor.event(event)) {
              return;
            }
          }
        }
      }
    }
  }
}
