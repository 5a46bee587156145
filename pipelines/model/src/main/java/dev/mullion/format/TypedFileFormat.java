package dev.mullion.format;

import dev.mullion.row.Row;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.SeekableByteChannel;
import java.time.ZoneId;

/** A binary format whose files carry their schema. Its name is also its files' extension. */
public interface TypedFileFormat extends Format {
  /** Takes rows that fit its schema. The file is whole once the writer is closed. */
  interface Writer extends Closeable {
    /** Adds a row. A field that it lacks is null. */
    void write(Row row) throws IOException;
  }

  /** Whether a file that begins with these bytes, four or more, is of this format. */
  boolean recognizes(byte[] head);

  /**
   * Reads a file's schema. Closing the result closes {@code channel}.
   *
   * @param zone that of times that are stored without one
   * @throws IOException with a message for the user, if the file is damaged or past a limit
   */
  TypedFile open(SeekableByteChannel channel, ZoneId zone) throws IOException;

  /**
   * Begins a file, which is written from front to back. Closing the writer closes {@code out}.
   *
   * @param schema what {@link SchemaInference} made of all the rows to come
   * @param zone for times inside values that are stored as JSON
   */
  Writer create(OutputStream out, RowSchema schema, ZoneId zone) throws IOException;
}
