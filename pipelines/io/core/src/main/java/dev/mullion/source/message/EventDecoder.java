package dev.mullion.source.message;

import dev.mullion.column.BatchBuilder;
import dev.mullion.format.DeclaredFields;
import dev.mullion.format.MessageDecoder;
import dev.mullion.format.RecordChecks;
import dev.mullion.format.RecordDecoder.Outcome;
import dev.mullion.format.RecordDecoder.Pending;
import dev.mullion.format.SchemaUnavailableException;
import dev.mullion.row.Row;
import dev.mullion.time.TimeField;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Decodes a live source's messages into a batch. It belongs to one thread. */
public final class EventDecoder {
  private final MessageDecoder messages;
  private final @Nullable TimeField time;
  private final DeclaredFields declared;
  private final RecordChecks checks;

  EventDecoder(MessageDecoder messages, @Nullable TimeField time, DeclaredFields declared) {
    this.messages = messages;
    this.time = time;
    this.declared = declared;
    this.checks = new RecordChecks(time, declared);
  }

  /**
   * Leaves a usable message {@link Pending} in {@code out}, as cells if it is of the usual kind.
   *
   * @param extend adds fields that the message's bytes do not hold, if there are any
   */
  public Outcome decode(byte[] message, @Nullable UnaryOperator<Row> extend, BatchBuilder out)
      throws SchemaUnavailableException {
    if (extend == null && messages.scan(message, out) && checks.takes(out)) {
      return Pending.RECORD;
    }
    return messages
        .read(message, extend == null ? UnaryOperator.identity() : extend, time, declared)
        .into(out);
  }

  /** The message as a rejection shows it. */
  public String raw(byte[] message) {
    return messages.raw(message);
  }
}
