package dev.mullion.format;

import dev.mullion.column.BatchBuilder;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Row;
import dev.mullion.row.RowBuilder;
import dev.mullion.row.ValueSink;

/** A decoder of a binary format, which gives its values to rows and to column batches alike. */
public abstract class BinaryDecoder implements MessageDecoder {
  private final RowBuilder rows = new RowBuilder();

  /** Gives the message's record to {@code out}. It throws as {@link #decode(byte[])} does. */
  protected abstract void decode(byte[] message, ValueSink out)
      throws UnreadableException, SchemaUnavailableException;

  @Override
  public final Row decode(byte[] message) throws UnreadableException, SchemaUnavailableException {
    if (message.length > RecordText.MAX_BYTES) {
      throw new UnreadableException(RecordText.TOO_LONG);
    }
    decode(message, rows);
    return rows.row();
  }

  @Override
  public final boolean scan(byte[] message, BatchBuilder out) throws SchemaUnavailableException {
    if (message.length > RecordText.MAX_BYTES) {
      return false;
    }
    try {
      decode(message, out);
      return true;
    } catch (UnreadableException | BadValueException e) {
      return false;
    }
  }

  @Override
  public final String raw(byte[] message) {
    return StoredValues.raw(message);
  }
}
