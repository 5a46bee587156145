package dev.mullion.format;

import dev.mullion.column.BatchBuilder;
import dev.mullion.format.RecordDecoder.Outcome;
import dev.mullion.format.RecordDecoder.Refused;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Rejected.Reason;
import dev.mullion.row.Row;
import dev.mullion.time.BadTimeException;
import dev.mullion.time.TimeField;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes a row of one message's bytes. It belongs to one thread. */
public interface MessageDecoder {
  /**
   * Reads one message.
   *
   * @throws UnreadableException if the message is bad, and always will be
   * @throws BadValueException if it holds a value that no row can
   * @throws SchemaUnavailableException if the same message must be tried again later
   */
  Row decode(byte[] message) throws UnreadableException, SchemaUnavailableException;

  /**
   * Writes what {@link #decode} would give as cells, if that is quick, and returns whether it did.
   */
  default boolean scan(byte[] message, BatchBuilder out) throws SchemaUnavailableException {
    return false;
  }

  /** The message as the {@code raw} field of a rejection shows it. */
  default String raw(byte[] message) {
    return RecordText.raw(message, 0, message.length);
  }

  /**
   * The message's row with its time and its declared types, or its rejection.
   *
   * @param extend adds what the message's bytes do not hold, such as its key
   * @param time null where a clock gives the time
   */
  default Outcome read(
      byte[] message, UnaryOperator<Row> extend, @Nullable TimeField time, DeclaredFields declared)
      throws SchemaUnavailableException {
    try {
      return RecordDecoder.accept(extend.apply(decode(message)), time, declared);
    } catch (UnreadableException e) {
      return new Refused(Reason.UNREADABLE, String.valueOf(e.getMessage()), raw(message));
    } catch (BadValueException e) {
      return new Refused(Reason.BAD_VALUE, String.valueOf(e.getMessage()), raw(message));
    } catch (BadTimeException e) {
      return new Refused(Reason.BAD_TIME, String.valueOf(e.getMessage()), raw(message));
    }
  }
}
