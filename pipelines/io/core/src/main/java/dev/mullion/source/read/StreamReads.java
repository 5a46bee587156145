package dev.mullion.source.read;

import dev.mullion.row.Row;
import dev.mullion.source.Source;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Timing;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.Read;
import org.apache.beam.sdk.options.PipelineOptions;

/** Reads a {@link SplitReader}, into a pipeline or without one. */
public final class StreamReads {

  private StreamReads() {}

  /**
   * Adds the job's live source {@code source} to the pipeline, as transforms under {@code name}.
   */
  public static Source.Output into(
      Pipeline pipeline, String name, String source, SplitReader.Opener input, Timing timing) {
    return BatchOutputs.of(
        pipeline.apply(name, of(source, input, pipeline.getOptions())), name + ":Sort", timing);
  }

  /** The reading of the job's source {@code source}, for a pipeline with these options. */
  public static Read.Unbounded<RecordBatch> of(
      String source, SplitReader.Opener input, PipelineOptions options) {
    return Read.from(new WholeSource(source, input, options));
  }

  /** Shows {@code visitor} the whole input, until that ends or the visitor has had enough. */
  public static void scan(SplitReader.Opener input, Source.Visitor visitor) {
    try (SplitReader reader = input.open(0, 1, null)) {
      while (reader.watermark() != SplitReader.ENDED) {
        RecordBatch batch = reader.next();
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
