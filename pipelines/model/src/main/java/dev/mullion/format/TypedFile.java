package dev.mullion.format;

import dev.mullion.row.ValueSink;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** An open file of a {@link TypedFileFormat}. It belongs to one thread. */
public interface TypedFile extends Closeable {
  /**
   * Rows that can be read without those before them: a row group, or an Avro block.
   *
   * @param offset where it begins in the file
   * @param firstRow how many rows come before it
   */
  record Split(long offset, long firstRow) {
    public static final Split FIRST = new Split(0, 0);
  }

  /** Reads rows in the file's order. Damage is an {@link IOException}. */
  interface Rows {
    /**
     * Gives the next row to {@code out}, or returns false at the end of the file.
     *
     * @throws BadValueException if the row holds a value that no row can. The row was given with
     *     null in its place, and reading may go on.
     */
    boolean next(ValueSink out) throws IOException;

    /** About how many bytes the last row took, once decompressed. */
    int size();
  }

  RowSchema schema();

  /** Every split, in order. */
  List<Split> splits() throws IOException;

  /** Reads from the start of a split, or from {@link Split#FIRST}, to the end of the file. */
  Rows read(Split from, Projection fields) throws IOException;
}
