package dev.mullion.source.sequence;

import dev.mullion.column.BatchBuilder;
import dev.mullion.format.RecordDecoder.Outcome;
import dev.mullion.format.RecordDecoder.Pending;
import dev.mullion.format.RecordDecoder.Refused;
import dev.mullion.row.Rejected;
import dev.mullion.source.Fingerprint;
import dev.mullion.source.Identity;
import dev.mullion.source.PartOrigins;
import dev.mullion.source.SourceContext;
import dev.mullion.source.read.RecordBatch;
import java.util.ArrayList;
import java.util.List;

/** Fills batches from a cursor. */
final class BatchFiller {
  private static final int MAX_RECORDS = 4_096;
  private static final int MAX_BYTES = 2 << 20;

  private final Sequence.Cursor cursor;
  private final SourceContext source;
  private final PartOrigins origins;
  private final boolean fingerprinted;

  /** It gives each batch the room that the one before it took. */
  private final BatchBuilder events = new BatchBuilder();

  BatchFiller(
      Sequence.Cursor cursor, SourceContext source, PartOrigins origins, boolean fingerprinted) {
    this.cursor = cursor;
    this.source = source;
    this.origins = origins;
    this.fingerprinted = fingerprinted;
  }

  /** Waits for one record, and adds those that are ready after it. Empty only at the end. */
  RecordBatch next() {
    List<Rejected> rejected = new ArrayList<>();
    int bytes = 0;
    for (int count = 0; count < MAX_RECORDS && bytes < MAX_BYTES; count++) {
      Outcome outcome = count == 0 || cursor.isReady() ? cursor.next(events) : null;
      if (outcome == Pending.RECORD) {
        events.add(cursor.position(source, fingerprinted), events.eventTime());
      } else if (outcome instanceof Refused record) {
        String origin = origins.describe(cursor.part(), cursor.line());
        String id = fingerprinted ? Fingerprint.id(cursor.hash(), cursor.line()) : origin;
        rejected.add(record.at(origin, new Identity(origin, id).pack()));
      } else {
        break;
      }
      bytes += cursor.size();
    }
    return new RecordBatch(events.build(), rejected);
  }
}
