package dev.mullion.time;

import dev.mullion.row.MarkedText;
import dev.mullion.row.Row;
import dev.mullion.row.TextMark;
import dev.mullion.row.Values;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which comes first in a date such as {@code 04/03/2024}. */
public enum DayOrder {
  DAY_FIRST(TextMark.DAY_FIRST_DATE),
  MONTH_FIRST(TextMark.MONTH_FIRST_DATE);

  /** With the year last, or else with no year and beside a time of day. */
  private static final Pattern DATE =
      Pattern.compile(
          "(?<!\\d)\\d\\d?([-/.]) ?\\d\\d?(?:\\1 ?\\d{4}(?!\\d)|\\.?,? +\\d\\d?:\\d\\d)");

  /** Knows the order of the file that a date is in. */
  public interface Settler {
    /**
     * The file's order, or null if nothing settles it.
     *
     * @param shown what the date at hand must mean, or null if it could mean either
     */
    @Nullable DayOrder settle(@Nullable DayOrder shown);
  }

  private final TextMark mark;

  DayOrder(TextMark mark) {
    this.mark = mark;
  }

  /** The order that {@link #mark} gave a value, if any. */
  static @Nullable DayOrder of(MarkedText text) {
    return text.mark() == DAY_FIRST.mark
        ? DAY_FIRST
        : text.mark() == MONTH_FIRST.mark ? MONTH_FIRST : null;
  }

  /** The row with its dates still as written, but marked so that later steps read them this way. */
  public Row mark(Row row) {
    @Nullable Object[] values = row.copyValues(row.layout().size());
    for (int i = 0; i < values.length; i++) {
      values[i] = marked(values[i]);
    }
    return Row.of(row.layout(), values);
  }

  private @Nullable Object marked(@Nullable Object value) {
    if (value instanceof Map<?, ?> object) {
      Map<Object, @Nullable Object> members = new LinkedHashMap<>();
      object.forEach((name, member) -> members.put(name, marked(member)));
      return members;
    }
    return value != null && Values.isText(value) && hasDate(value.toString())
        ? new MarkedText(value.toString(), mark)
        : value;
  }

  private static boolean hasDate(String text) {
    return text.length() <= TimeReader.MAX_LENGTH
        && !IsoTimes.beginsWithDate(text)
        && DATE.matcher(text).find();
  }
}
