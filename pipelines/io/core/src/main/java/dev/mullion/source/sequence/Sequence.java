package dev.mullion.source.sequence;

import dev.mullion.column.BatchBuilder;
import dev.mullion.format.RecordDecoder.Outcome;
import dev.mullion.source.Fingerprint;
import dev.mullion.source.PartOrigins;
import dev.mullion.source.SourceContext;
import dev.mullion.transforms.event.Position;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Records in a fixed order, which can be read from any {@link Mark} that it has given out. */
public interface Sequence extends Serializable {
  /** Reads records one by one, on one thread at a time. A failure is a {@code RunException}. */
  interface Cursor extends AutoCloseable {
    /** The next record, waiting for it if need be, or null at the end. */
    @Nullable Outcome next();

    /** The same, but a usable record is left pending in {@code out}. */
    default @Nullable Outcome next(BatchBuilder out) {
      Outcome outcome = next();
      return outcome == null ? null : outcome.into(out);
    }

    /** Whether {@link #next} is likely to answer without waiting for a writer or a clock. */
    boolean isReady();

    /** The part that the last record was in. */
    int part();

    /** The line on which the last record began. */
    long line();

    /** Where the last record ended, if it may share its line; otherwise 0. */
    default long end() {
      return 0;
    }

    /** With its line, tells the last record from any other in any run; see {@link Fingerprint}. */
    long hash();

    /** The last record's position, which no other record of this run has. */
    default Position position(SourceContext source, boolean fingerprinted) {
      long partition = source.partition(part());
      if (fingerprinted) {
        return new Fingerprint(end(), hash()).at(partition, line());
      }
      Position ofLine = Position.of(partition, line());
      return end() == 0 ? ofLine : ofLine.then(end());
    }

    /** About how many bytes the last record had. */
    int size();

    /** The place after the last record. */
    Mark mark();

    @Override
    void close();
  }

  /** Reads the records between two marks. */
  Cursor open(Mark from, Mark to);

  /** About how many bytes there are, or 0 if that cannot be known. */
  long size();

  /** The marks, in order, that cut the records into pieces of about {@code bytes} each. */
  List<Mark> cuts(long bytes);

  PartOrigins origins();
}
