package dev.mullion.plan;

import dev.mullion.row.Row;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Which of a stream's rows are partial, because their window or range began before their step could
 * see events.
 *
 * <p>A row is judged where it reaches a sink, by its time and position. So the mark costs no state,
 * and no {@code select} can drop it.
 *
 * @param wholeFrom the event time from which the stream has all its rows, and all are whole
 * @param partial picks out the partial rows; null if the stream only lacks some
 */
public record Coverage(long wholeFrom, @Nullable Rule partial) {
  public static final Coverage WHOLE = lackingBefore(Event.MIN_TIME);

  /** The {@link #wholeFrom} of rows that rest on all the past. */
  public static final long NEVER = Long.MAX_VALUE;

  /** Whether a row is partial. */
  public interface Rule extends Serializable {
    boolean test(Row row, long time, Position position);
  }

  /** A stream that may lack rows before {@code time}. */
  public static Coverage lackingBefore(long time) {
    return new Coverage(time, null);
  }

  /** A stream whose rows before {@code time} are partial. */
  public static Coverage partialBefore(long time) {
    return new Coverage(time, (row, rowTime, position) -> rowTime < time);
  }

  /** This, for rows that are also partial if the row of {@code input} that they carry on is. */
  public Coverage alongside(Coverage input) {
    Rule own = partial;
    Rule carried = input.partial;
    if (own == null || carried == null) {
      return new Coverage(wholeFrom, own == null ? carried : own);
    }
    return new Coverage(
        wholeFrom,
        (row, time, position) ->
            own.test(row, time, position) || carried.test(row, time, position));
  }
}
