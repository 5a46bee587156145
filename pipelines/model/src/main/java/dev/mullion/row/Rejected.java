package dev.mullion.row;

import dev.mullion.transforms.accumulator.Wire;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.Locale;
import org.apache.beam.sdk.coders.AtomicCoder;
import org.apache.beam.sdk.coders.Coder;

/**
 * A record that could not be used, or a row that a sink could not take.
 *
 * @param origin {@code file:line} or {@code topic/partition@offset}
 * @param raw the record as read or, past the source, the row as JSON
 * @param id the origin, and whatever tells apart the rows that were derived from it
 */
public record Rejected(Reason reason, String message, String origin, String raw, String id)
    implements Serializable {
  /** The fields of the {@code rejected} stream. */
  public static final Layout LAYOUT = Layout.of("reason", "message", "origin", "raw");

  /** Why a record was rejected. */
  public enum Reason {
    UNREADABLE,
    BAD_TIME,
    BAD_VALUE,
    UNDELIVERABLE;

    /** The reason as users see it. */
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A source's record, which is the only one of its origin. */
  public Rejected(Reason reason, String message, String origin, String raw) {
    this(reason, message, origin, raw, origin);
  }

  public static Coder<Rejected> coder() {
    return RejectedCoder.INSTANCE;
  }

  public Row toRow() {
    return Row.of(LAYOUT, reason.label(), message, origin, raw);
  }

  private static final class RejectedCoder extends AtomicCoder<Rejected> {
    private static final long serialVersionUID = 1;
    static final RejectedCoder INSTANCE = new RejectedCoder();

    @Override
    public void encode(Rejected rejected, OutputStream out) throws IOException {
      Wire.writeText(rejected.reason.name(), out);
      Wire.writeText(rejected.message, out);
      Wire.writeText(rejected.origin, out);
      Wire.writeText(rejected.raw, out);
      Wire.writeText(rejected.id, out);
    }

    @Override
    public Rejected decode(InputStream in) throws IOException {
      Reason reason = Reason.valueOf(Wire.readText(in));
      return new Rejected(
          reason, Wire.readText(in), Wire.readText(in), Wire.readText(in), Wire.readText(in));
    }
  }
}
