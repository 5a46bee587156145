package dev.mullion.source.sequence;

import dev.mullion.format.RecordDecoder.Accepted;
import dev.mullion.format.RecordDecoder.Outcome;
import dev.mullion.format.RecordDecoder.Refused;
import dev.mullion.source.Demand;
import dev.mullion.source.Source;
import dev.mullion.source.SourceContext;
import dev.mullion.source.read.BatchOutputs;
import dev.mullion.source.read.RecordBatch;
import dev.mullion.source.read.SplitReader;
import dev.mullion.source.read.StreamReads;
import dev.mullion.source.sequence.Pieces.Piece;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.event.Timing;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.Read;
import org.apache.beam.sdk.values.PCollection;

/** Does a {@link Source}'s reading, given its records as a {@link Sequence}. */
public record SequenceReads(Sequence sequence, SourceContext source, ReadMode reading) {

  /** See {@link Source#read}. */
  public Source.Output read(Pipeline pipeline, String name, Demand demand) {
    if (reading.kind() == Timing.Kind.BATCH) {
      PCollection<Piece> pieces = pipeline.apply(name + "/Split", Read.from(new Pieces(sequence)));
      return BatchOutputs.madeBy(
          new ReadPieceFn(sequence, source, demand.stopAtRejected(), demand.ids()),
          pieces,
          name + "/Emit",
          reading.timing());
    }
    Read.Unbounded<RecordBatch> read =
        StreamReads.of(source.name(), opener(demand), pipeline.getOptions());
    return BatchOutputs.of(pipeline.apply(name + "/Read", read), name + "/Emit", reading.timing());
  }

  /**
   * The records as a stream. If the source is a batch, its watermark says nothing until the end.
   */
  public SplitReader.Opener opener(Demand demand) {
    return new SequenceReader.Input(sequence, source, reading, demand.ids());
  }

  /** See {@link Source#scan}. */
  public void scan(Source.Visitor visitor) {
    try (Sequence.Cursor cursor = sequence.open(Mark.START, Mark.END)) {
      for (Outcome outcome = cursor.next(); outcome != null; outcome = cursor.next()) {
        if (outcome instanceof Refused record) {
          visitor.rejected(record.at(sequence.origins().describe(cursor.part(), cursor.line())));
        } else if (outcome instanceof Accepted record) {
          long time = reading.onArrivalClock() ? System.currentTimeMillis() : record.time();
          Position position = cursor.position(source, /* fingerprinted= */ false);
          if (!visitor.event(Event.onTime(record.row(), time, record.ordered(position)))) {
            return;
          }
        }
      }
    }
  }
}
