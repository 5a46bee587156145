package dev.mullion.column;

import dev.mullion.row.BadValueException;
import dev.mullion.row.Field;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Remembers a function's result for each distinct value of the fields that it reads, found by the
 * bytes of their cells. So a key or a test of text costs one row for each value, and not for each
 * event. Where the values are too many to remember, it works each one out from its fields alone. It
 * belongs to one thread, and its memory is bounded.
 */
public final class Dictionary {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /**
   * More would leave the processor's cache, and then a look-up costs more than a new value does.
   */
  private static final int MOST_ENTRIES = 1 << 13;

  private static final int MOST_WORDS = 1 << 16;
  private static final int MOST_WORDS_OF_ONE = 32;
  private static final int LONGEST_RESULT = 1_000;

  /** Past this, values that were made to collide would cost more than the function does. */
  private static final int MOST_PROBES = 32;

  /** After filling up with values that hardly came again, it passes over this many records. */
  private static final int REST = 100 * MOST_ENTRIES;

  private static final Object REFUSED = new Object();

  private final List<Field> fields;
  private final Layout layout;
  private final Function<Row, @Nullable Object> function;

  /** Where each entry begins in {@link #entries}, or 0. */
  private int[] slots = new int[64];

  /** Each entry is its length and its result's index in one word, and then its cells' words. */
  private long[] entries = new long[64];

  private int entriesEnd = 1;
  private final List<@Nullable Object> results = new ArrayList<>();
  private final long[] words = new long[MOST_WORDS_OF_ONE];
  private long hits;
  private int resting;

  /** The function must read no other {@code fields}, and may throw {@link BadValueException}. */
  public Dictionary(Collection<String> fields, Function<Row, @Nullable Object> function) {
    this.fields = fields.stream().map(Field::named).toList();
    this.layout = Layout.of(List.copyOf(fields));
    this.function = function;
  }

  /**
   * The result for each record that {@code wanted} marks as true. One that the function refuses is
   * marked there as unsure.
   */
  public @Nullable Object[] lookUp(ColumnBatch batch, byte[] wanted) {
    int[][] columns = fields.stream().map(batch::cellsOf).toArray(int[][]::new);
    @Nullable Object[] found = new Object[wanted.length];
    for (int i = 0; i < wanted.length; i++) {
      if (wanted[i] == ColumnCondition.TRUE) {
        int length = resting > 0 ? -1 : readWords(batch.cells, columns, i);
        found[i] = length < 0 ? evaluate(batch, columns, i) : find(length, batch, columns, i);
        if (found[i] == REFUSED) {
          wanted[i] = ColumnCondition.UNSURE;
        }
      }
    }
    resting = Math.max(0, resting - wanted.length);
    return found;
  }

  /** Fills {@link #words} with a record's cells, and returns how many; -1 if they will not do. */
  private int readWords(BatchCells cells, int[][] columns, int record) {
    int count = 0;
    for (int[] column : columns) {
      int cell = column[record];
      int kind = cell < 0 ? BatchCells.NULL : cells.kinds[cell];
      int length = cell >= 0 && cells.isText(cell) ? cells.length(cell) : -1;
      if (cell == ColumnBatch.IN_ROW
          || kind == BatchCells.OBJECT
          || count + 2 + length / Long.BYTES > MOST_WORDS_OF_ONE) {
        return -1;
      }
      words[count++] = (long) length << Byte.SIZE | kind;
      if (length < 0) {
        words[count++] = cell < 0 ? 0 : cells.bits[cell];
      }
      for (int done = 0; done < length; done += Long.BYTES) {
        long word = (long) WORDS.get(cells.text, cells.start(cell) + done);
        words[count++] = word << (Byte.SIZE * Math.max(0, Long.BYTES - (length - done)));
      }
    }
    return count;
  }

  private @Nullable Object find(int length, ColumnBatch batch, int[][] columns, int record) {
    int slot = hash(words, 0, length);
    for (int probe = 0; probe < MOST_PROBES; probe++, slot++) {
      int at = slots[slot & (slots.length - 1)];
      if (at == 0) {
        Object result = evaluate(batch, columns, record);
        if (!(result instanceof String text && text.length() > LONGEST_RESULT)) {
          remember(slot & (slots.length - 1), length, result);
        }
        return result;
      } else if (holdsWords(at, length)) {
        hits++;
        return results.get((int) (entries[at] >>> Integer.SIZE));
      }
    }
    return evaluate(batch, columns, record);
  }

  private boolean holdsWords(int at, int length) {
    if ((int) entries[at] != length) {
      return false;
    }
    for (int i = 0; i < length; i++) {
      if (entries[at + 1 + i] != words[i]) {
        return false;
      }
    }
    return true;
  }

  private @Nullable Object evaluate(ColumnBatch batch, int[][] columns, int record) {
    try {
      return function.apply(fieldsOf(batch, columns, record));
    } catch (BadValueException e) {
      return REFUSED;
    }
  }

  /** A row with no more than the function reads. */
  private Row fieldsOf(ColumnBatch batch, int[][] columns, int record) {
    @Nullable Object[] values = new Object[columns.length];
    for (int i = 0; i < values.length; i++) {
      int cell = columns[i][record];
      if (cell == ColumnBatch.IN_ROW) {
        return batch.row(record);
      }
      values[i] = cell == ColumnBatch.ABSENT ? null : batch.cells.value(cell);
    }
    return Row.of(layout, values);
  }

  private void remember(int slot, int length, @Nullable Object result) {
    if (results.size() == MOST_ENTRIES || entriesEnd + length >= MOST_WORDS) {
      resting = hits < 4L * results.size() ? REST : 0;
      Arrays.fill(slots, 0);
      results.clear();
      entriesEnd = 1;
      hits = 0;
      return;
    }
    if (entriesEnd + length >= entries.length) {
      entries = Arrays.copyOf(entries, 2 * entries.length);
    }
    slots[slot] = entriesEnd;
    entries[entriesEnd++] = (long) results.size() << Integer.SIZE | length;
    System.arraycopy(words, 0, entries, entriesEnd, length);
    entriesEnd += length;
    results.add(result);
    if (2 * results.size() > slots.length) {
      spreadOver(new int[2 * slots.length]);
    }
  }

  private void spreadOver(int[] larger) {
    for (int at = 1; at < entriesEnd; at += 1 + (int) entries[at]) {
      int slot = hash(entries, at + 1, (int) entries[at]);
      while (larger[slot & (larger.length - 1)] != 0) {
        slot++;
      }
      larger[slot & (larger.length - 1)] = at;
    }
    slots = larger;
  }

  private static int hash(long[] words, int from, int length) {
    long hash = 0;
    for (int i = from; i < from + length; i++) {
      hash = (hash ^ words[i] ^ (words[i] >>> 32)) * 0x9E3779B97F4A7C15L;
      hash ^= hash >>> 29;
    }
    return (int) (hash >>> Integer.SIZE);
  }
}
