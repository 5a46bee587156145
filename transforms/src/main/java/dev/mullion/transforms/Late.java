package dev.mullion.transforms;

import dev.mullion.transforms.event.ValueHolderCoder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.InstantCoder;
import org.joda.time.Instant;

/**
 * An event that a step did not take, or that only some of its windows took.
 *
 * @param watermark the watermark that judged it
 */
public record Late<V>(V value, Instant eventTime, Instant watermark, Reason reason) {
  /** How much of the event was lost to results. */
  public enum Reason {
    /** It is in no result. */
    LATE,
    /** It is in those of its windows that were still open, and not in the rest. */
    PARTLY_LATE
  }

  static <V> Late<V> of(V value, Instant eventTime, Instant watermark, boolean partly) {
    return new Late<>(value, eventTime, watermark, partly ? Reason.PARTLY_LATE : Reason.LATE);
  }

  public static <V> Coder<Late<V>> coder(Coder<V> valueCoder) {
    return new LateCoder<>(valueCoder);
  }

  private static final class LateCoder<V> extends ValueHolderCoder<Late<V>, V> {
    private static final long serialVersionUID = 1;

    LateCoder(Coder<V> valueCoder) {
      super(valueCoder);
    }

    @Override
    public void encode(Late<V> late, OutputStream out) throws IOException {
      valueCoder().encode(late.value, out);
      InstantCoder.of().encode(late.eventTime, out);
      InstantCoder.of().encode(late.watermark, out);
      out.write(late.reason.ordinal());
    }

    @Override
    public Late<V> decode(InputStream in) throws IOException {
      return new Late<>(
          valueCoder().decode(in),
          InstantCoder.of().decode(in),
          InstantCoder.of().decode(in),
          Reason.values()[in.read()]);
    }
  }
}
