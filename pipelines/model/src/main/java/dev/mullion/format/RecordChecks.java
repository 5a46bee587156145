package dev.mullion.format;

import dev.mullion.column.BatchBuilder;
import dev.mullion.format.RecordDecoder.Accepted;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Field;
import dev.mullion.row.Layout;
import dev.mullion.row.ValueType;
import dev.mullion.time.BadTimeException;
import dev.mullion.time.TimeField;
import dev.mullion.time.TimeReader;
import dev.mullion.transforms.event.Event;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Does for the pending record of a {@link BatchBuilder} what {@link RecordDecoder#accept} does for
 * a row, and without a row if the record is of the usual kind. It belongs to one thread.
 */
public final class RecordChecks {
  private final @Nullable TimeField time;
  private final DeclaredFields declared;
  private final List<Field> declaredFields;
  private final ValueType[] declaredTypes;

  // Where the fields are in the last layout.
  private @Nullable Layout layout;
  private int timeIndex;
  private final int[] declaredIndexes;

  public RecordChecks(@Nullable TimeField time, DeclaredFields declared) {
    this.time = time;
    this.declared = declared;
    declaredFields = declared.names().stream().map(Field::named).toList();
    declaredTypes = declared.types().values().toArray(ValueType[]::new);
    declaredIndexes = new int[declaredTypes.length];
  }

  /**
   * Sets the record's time, gives its declared fields their types, and returns whether that worked.
   * If not, {@link RecordDecoder#accept} words the rejection.
   */
  public boolean takes(BatchBuilder record) {
    try {
      accept(record);
      return true;
    } catch (BadTimeException | BadValueException e) {
      return false;
    }
  }

  @SuppressWarnings("ReferenceEquality") // Comparing equal layouts costs more than a look-up.
  private void accept(BatchBuilder record) throws BadTimeException {
    Layout fields = record.layout();
    if (fields != null && fields != layout) {
      locateIn(fields);
    }
    long epochNanos =
        fields == null || time == null || timeIndex < 0
            ? TimeReader.UNSURE
            : record.epochNanos(timeIndex, time.reader());
    if (epochNanos != TimeReader.UNSURE) {
      record.setTime(epochNanos);
    } else if (time == null) {
      record.setTime(Event.MIN_TIME, 0);
    } else {
      Accepted timed = RecordDecoder.accept(record.row(), time, DeclaredFields.NONE);
      record.setTime(timed.time(), timed.nanos());
    }
    if (declaredTypes.length > 0 && (fields == null || !convert(record))) {
      record.begin(declared.apply(record.row()));
    }
  }

  private boolean convert(BatchBuilder record) {
    for (int i = 0; i < declaredTypes.length; i++) {
      int index = declaredIndexes[i];
      TimeReader reader = time != null && index == timeIndex ? time.reader() : null;
      if (index == Field.NESTED
          || (index >= 0 && !record.convert(index, declaredTypes[i], reader))) {
        return false;
      }
    }
    return true;
  }

  private void locateIn(Layout fields) {
    layout = fields;
    timeIndex = time == null ? Layout.ABSENT : time.field().wholeIndexIn(fields);
    for (int i = 0; i < declaredIndexes.length; i++) {
      declaredIndexes[i] = declaredFields.get(i).wholeIndexIn(fields);
    }
  }
}
