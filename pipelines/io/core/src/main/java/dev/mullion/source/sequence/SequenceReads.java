package dev.mullion.source.sequence;

import dev.mullion.format.RecordDecoder.Accepted;
import dev.mullion.format.RecordDecoder.Outcome;
import dev.mullion.format.RecordDecoder.Refused;
import dev.mullion.row.Rejected;
import dev.mullion.row.Row;
import dev.mullion.source.Demand;
import dev.mullion.source.Source;
import dev.mullion.source.SourceContext;
import dev.mullion.source.sequence.Pieces.Piece;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.event.Timing;
import java.util.List;
import java.util.Optional;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.Read;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.values.PCollection;

/** Does a {@link Source}'s reading, given its records as a {@link Sequence}. */
public record SequenceReads(Sequence sequence, SourceContext source, Reading reading) {

  /** See {@link Source#read}. */
  public Source.Output read(Pipeline pipeline, String name, Demand demand) {
    if (reading.kind() == Timing.Kind.BATCH) {
      PCollection<Piece> pieces = pipeline.apply(name + "/Split", Read.from(new Pieces(sequence)));
      return ChunkOutputs.madeBy(
          new ReadPieceFn(sequence, source, demand.stopAtRejected(), demand.ids()),
          pieces,
          name,
          reading.timing());
    }
    ChunkStream stream = new ChunkStream(sequence, source, reading, demand.ids());
    return ChunkOutputs.of(
        pipeline.apply(name + "/Read", Read.from(stream)), name, reading.timing());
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

  private static final class ReadPieceFn extends DoFn<Piece, List<Event<Row>>> {
    /** Keeps the search for an earlier rejection from delaying a large file's failure. */
    private static final int MOST_RECORDS_REREAD = 1_000_000;

    private final Sequence sequence;
    private final SourceContext source;
    private final boolean stopAtRejected;
    private final boolean fingerprinted;

    ReadPieceFn(
        Sequence sequence, SourceContext source, boolean stopAtRejected, boolean fingerprinted) {
      this.sequence = sequence;
      this.source = source;
      this.stopAtRejected = stopAtRejected;
      this.fingerprinted = fingerprinted;
    }

    @ProcessElement
    public void process(@Element Piece piece, MultiOutputReceiver out) {
      try (Sequence.Cursor cursor = sequence.open(piece.from(), piece.to())) {
        for (Chunk chunk = next(cursor); !chunk.isEmpty(); chunk = next(cursor)) {
          if (stopAtRejected && !chunk.rejected().isEmpty()) {
            // The DirectRunner would hold every rejection of the file before one failed the run.
            Rejected first = firstRejectedBefore(piece.from()).orElse(chunk.rejected().get(0));
            ChunkOutputs.emit(new Chunk(chunk.events(), List.of(first)), out);
            return;
          }
          ChunkOutputs.emit(chunk, out);
        }
      }
    }

    /** Any piece may be the one that fails the run, so each looks for the same row to name. */
    private Optional<Rejected> firstRejectedBefore(Mark end) {
      if (end.equals(Mark.START)) {
        // A pipe is one piece, and cannot be opened again.
        return Optional.empty();
      }
      try (Sequence.Cursor cursor = sequence.open(Mark.START, end)) {
        Outcome outcome = cursor.next();
        for (int read = 1; outcome instanceof Accepted && read < MOST_RECORDS_REREAD; read++) {
          outcome = cursor.next();
        }
        return outcome instanceof Refused record
            ? Optional.of(record.at(sequence.origins().describe(cursor.part(), cursor.line())))
            : Optional.empty();
      }
    }

    private Chunk next(Sequence.Cursor cursor) {
      return Chunk.read(cursor, source, sequence.origins(), fingerprinted);
    }
  }
}
