package dev.mullion.format;

import dev.mullion.column.BatchBuilder;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Rejected;
import dev.mullion.row.Rejected.Reason;
import dev.mullion.row.Row;
import dev.mullion.time.BadTimeException;
import dev.mullion.time.TimeField;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import org.jspecify.annotations.Nullable;

/** Makes of one record's bytes either a row with its time or a rejection. It never throws. */
public final class RecordDecoder {
  /** What became of a record. */
  public sealed interface Outcome {
    /** The same, with an accepted record left in {@code out}. */
    default Outcome into(BatchBuilder out) {
      if (this instanceof Accepted record) {
        out.begin(record.row());
        out.setTime(record.time(), record.nanos());
        return Pending.RECORD;
      }
      return this;
    }
  }

  /** A usable record that waits, with its time, to be added to a {@link BatchBuilder}. */
  public enum Pending implements Outcome {
    RECORD
  }

  /**
   * A usable record.
   *
   * @param time {@link Event#MIN_TIME} if the source has no time field
   * @param nanos the digits of its time below a millisecond
   */
  public record Accepted(Row row, long time, int nanos) implements Outcome {
    public Accepted(Row row, long time) {
      this(row, time, 0);
    }

    /** The position of its event, given the record's own. */
    public Position ordered(Position position) {
      return position.withNanos(nanos);
    }
  }

  /** A record to reject. */
  public record Refused(Reason reason, String message, String raw) implements Outcome {
    public Rejected at(String origin) {
      return new Rejected(reason, message, origin, raw);
    }

    /** For a record whose origin alone does not tell it from every other. */
    public Rejected at(String origin, String id) {
      return new Rejected(reason, message, origin, raw, id);
    }
  }

  private final RecordParser parser;
  private final @Nullable TimeField time;
  private final DeclaredFields declared;
  private final String encodingFix;
  private final RecordChecks checks;
  private final BatchBuilder oneRow = new BatchBuilder();

  /**
   * Makes a decoder for one thread.
   *
   * @param time null where a clock gives the time
   * @param encodingFix what a user of this source can do about bytes that are not UTF-8
   */
  public RecordDecoder(
      RecordParser parser, @Nullable TimeField time, DeclaredFields declared, String encodingFix) {
    this.declared = declared;
    this.parser = parser;
    this.time = time;
    this.encodingFix = encodingFix;
    this.checks = new RecordChecks(time, declared);
  }

  /** Leaves a usable record {@link Pending} in {@code out}, as cells if it is of the usual kind. */
  public Outcome decode(byte[] bytes, int start, int length, BatchBuilder out) {
    return scans(bytes, start, length, out) && checks.takes(out)
        ? Pending.RECORD
        : decodeRow(bytes, start, length, /* triesScan= */ false).into(out);
  }

  public Outcome decode(byte[] bytes, int start, int length) {
    return decodeRow(bytes, start, length, /* triesScan= */ true);
  }

  private boolean scans(byte[] bytes, int start, int length, BatchBuilder out) {
    return length <= RecordText.MAX_BYTES && parser.scan(bytes, start, length, out);
  }

  private Outcome decodeRow(byte[] bytes, int start, int length, boolean triesScan) {
    try {
      Row row =
          triesScan && scans(bytes, start, length, oneRow)
              ? oneRow.row()
              : parser.parse(RecordText.decode(bytes, start, length, encodingFix));
      return accept(row, time, declared);
    } catch (UnreadableException e) {
      return refused(Reason.UNREADABLE, e, RecordText.raw(bytes, start, length));
    } catch (BadValueException e) {
      return refused(Reason.BAD_VALUE, e, RecordText.raw(bytes, start, length));
    } catch (BadTimeException e) {
      return refused(Reason.BAD_TIME, e, RecordText.raw(bytes, start, length));
    }
  }

  /**
   * Reads a row's time from what was written, and then gives its declared fields their types.
   *
   * @throws BadValueException if a value does not fit its type
   */
  public static Accepted accept(Row row, @Nullable TimeField time, DeclaredFields declared)
      throws BadTimeException {
    if (time == null) {
      return new Accepted(declared.apply(row), Event.MIN_TIME);
    }
    long millis = time.read(row);
    return new Accepted(declared.apply(row), millis, time.nanosPastMillis(row));
  }

  private static Refused refused(Reason reason, Exception cause, String raw) {
    return new Refused(reason, String.valueOf(cause.getMessage()), raw);
  }
}
