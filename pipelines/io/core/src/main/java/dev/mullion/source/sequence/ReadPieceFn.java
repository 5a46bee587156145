package dev.mullion.source.sequence;

import dev.mullion.format.RecordDecoder.Accepted;
import dev.mullion.format.RecordDecoder.Outcome;
import dev.mullion.format.RecordDecoder.Refused;
import dev.mullion.row.Rejected;
import dev.mullion.row.Row;
import dev.mullion.source.SourceContext;
import dev.mullion.source.read.BatchOutputs;
import dev.mullion.source.read.RecordBatch;
import dev.mullion.source.sequence.Pieces.Piece;
import dev.mullion.transforms.event.Event;
import java.util.List;
import java.util.Optional;
import org.apache.beam.sdk.transforms.DoFn;

/** Reads one piece of a sequence, as a batch job does. */
final class ReadPieceFn extends DoFn<Piece, List<Event<Row>>> {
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
      BatchFiller batches = new BatchFiller(cursor, source, sequence.origins(), fingerprinted);
      for (RecordBatch batch = batches.next(); !batch.isEmpty(); batch = batches.next()) {
        if (stopAtRejected && !batch.rejected().isEmpty()) {
          // The DirectRunner would hold every rejection of the file before one failed the run.
          Rejected first = firstRejectedBefore(piece.from()).orElse(batch.rejected().get(0));
          BatchOutputs.emit(new RecordBatch(batch.events(), List.of(first)), out);
          return;
        }
        BatchOutputs.emit(batch, out);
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
}
