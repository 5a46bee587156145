package dev.mullion.sink;

import dev.mullion.expr.Type;
import dev.mullion.row.Field;
import dev.mullion.row.Row;
import dev.mullion.row.ValueType;
import dev.mullion.time.BadTimeException;
import dev.mullion.time.TimeReader;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Rows for an output that has types. A source's time field holds what was written, such as {@code
 * 04.03.2024}, and here becomes the time that the source read.
 */
public final class TypedRows implements Serializable {
  private record TimeColumn(Field field, TimeReader reader) implements Serializable {}

  private final List<TimeColumn> times;

  private TypedRows(List<TimeColumn> times) {
    this.times = times;
  }

  public static TypedRows of(Feed feed) {
    return of(feed, List.copyOf(feed.types().keySet()));
  }

  /** Changes only the fields that are {@code chosen}. */
  public static TypedRows of(Feed feed, List<String> chosen) {
    return new TypedRows(
        chosen.stream()
            .<TimeColumn>mapMulti(
                (name, add) -> {
                  TimeReader reader = feed.typeOf(name).timeReader();
                  if (reader != null) {
                    add.accept(new TimeColumn(Field.named(name), reader));
                  }
                })
            .toList());
  }

  /** What a field of this type holds afterwards. */
  public static ValueType valueType(Type type) {
    return type.timeReader() != null && type.value() != ValueType.LIST
        ? ValueType.TIME
        : type.value();
  }

  /** The fields that every row has, in order, with what they hold afterwards. */
  public static Map<String, ValueType> columnsOf(Feed feed) {
    Map<String, ValueType> columns = new LinkedHashMap<>();
    feed.fields().forEach(name -> columns.put(name, valueType(feed.typeOf(name))));
    return columns;
  }

  public Row apply(Row row) {
    if (times.isEmpty()) {
      return row;
    }
    @Nullable Object[] values = row.copyValues(row.layout().size());
    for (TimeColumn time : times) {
      Object written = time.field().get(row);
      if (written != null) {
        time.field().replace(values, row.layout(), asTime(written, time.reader()));
      }
    }
    return Row.of(row.layout(), values);
  }

  private static Object asTime(Object written, TimeReader reader) {
    if (written instanceof List<?> items) {
      return items.stream().map(item -> item == null ? null : asTime(item, reader)).toList();
    }
    try {
      return reader.readExact(written);
    } catch (BadTimeException e) {
      // An expression may put other text where a time was. It is kept, and its column widens.
      return written;
    }
  }
}
