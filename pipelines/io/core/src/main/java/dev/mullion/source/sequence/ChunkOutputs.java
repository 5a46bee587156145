package dev.mullion.source.sequence;

import dev.mullion.source.Source;
import dev.mullion.source.read.BatchOutputs;
import dev.mullion.source.read.RecordBatch;
import dev.mullion.transforms.event.Timing;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.TypeDescriptor;

/** The former name of {@link BatchOutputs}. */
public final class ChunkOutputs {
  private ChunkOutputs() {}

  public static Source.Output of(PCollection<Chunk> chunks, String name, Timing timing) {
    PCollection<RecordBatch> batches =
        chunks.apply(
            name + "/Batch",
            MapElements.into(TypeDescriptor.of(RecordBatch.class))
                .via(chunk -> new RecordBatch(chunk.events(), chunk.rejected())));
    return BatchOutputs.of(batches.setCoder(RecordBatch.CODER), name + "/Emit", timing);
  }
}
