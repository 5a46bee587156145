package dev.mullion.sink.deliver;

import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.row.Values;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shortens a late or rejected row. Each field keeps its name and its type. */
public final class CutRows {
  /** The field that is true in a row that was cut. */
  public static final String MARK = "cut";

  private static final String ENDING = " [cut]";
  private static final int LEAST_ROOM = 32;

  /** Two pairs of quotes, a colon and a comma. */
  private static final int PUNCTUATION = 6;

  private final ZoneId zone;

  private CutRows(ZoneId zone) {
    this.zone = zone;
  }

  /** Forms of {@code row} in which the longest field has half the room that it had before. */
  static Stream<Row> of(Row row, ZoneId zone) {
    CutRows cuts = new CutRows(zone);
    int longest = row.values().stream().mapToInt(cuts::length).max().orElse(0);
    return Stream.iterate(longest / 2, room -> room >= LEAST_ROOM, room -> room / 2)
        .map(room -> cuts.within(row, room));
  }

  private Row within(Row row, int room) {
    Layout layout = row.layout().plus(List.of(MARK));
    @Nullable Object[] values = row.copyValues(layout.size());
    for (int i = 0; i < values.length; i++) {
      Object value = values[i];
      if (value != null && length(value) > room) {
        values[i] = value instanceof Map<?, ?> event ? within(event, room) : start(value, room);
      }
    }
    values[layout.indexOf(MARK)] = true;
    return Row.of(layout, values);
  }

  /** The shortest fields stay whole, the next is cut, and any longer ones are left out. */
  private Map<String, @Nullable Object> within(Map<?, ?> event, int room) {
    Map<Object, Integer> lengths = new HashMap<>();
    event.forEach((name, value) -> lengths.put(name, length(name) + length(value) + PUNCTUATION));
    Map<String, @Nullable Object> kept = new LinkedHashMap<>();
    int left = room;
    for (Object name :
        event.keySet().stream().sorted(Comparator.comparing(lengths::get)).toList()) {
      Object value = event.get(name);
      int length = lengths.getOrDefault(name, 0);
      if (length > left) {
        kept.put(
            Values.shorten(name.toString(), LEAST_ROOM), start(value == null ? "" : value, left));
        break;
      }
      kept.put(name.toString(), value);
      left -= length;
    }
    return kept;
  }

  private String start(Object value, int room) {
    return Values.shorten(Values.text(value, zone), room) + ENDING;
  }

  private int length(@Nullable Object value) {
    return value == null ? 0 : Values.text(value, zone).length();
  }
}
