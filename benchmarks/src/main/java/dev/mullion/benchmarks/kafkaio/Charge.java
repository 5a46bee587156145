package dev.mullion.benchmarks.kafkaio;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Objects;
import org.apache.beam.sdk.schemas.JavaFieldSchema;
import org.apache.beam.sdk.schemas.annotations.DefaultSchema;
import org.jspecify.annotations.Nullable;

/** A record of the topic, as the POJO that both contenders aggregate. */
@DefaultSchema(JavaFieldSchema.class)
public final class Charge {
  private static final int CARD_AT = 2 * Long.BYTES;

  public long time;
  public long cents;
  public String card = "";

  static byte[] encode(long time, long cents, String card) {
    byte[] name = card.getBytes(UTF_8);
    return ByteBuffer.allocate(CARD_AT + name.length)
        .putLong(time)
        .putLong(cents)
        .put(name)
        .array();
  }

  static long timeOf(byte[] record) {
    return ByteBuffer.wrap(record).getLong();
  }

  static Charge decode(byte[] record) {
    Charge charge = new Charge();
    charge.time = timeOf(record);
    charge.cents = ByteBuffer.wrap(record).getLong(Long.BYTES);
    charge.card = new String(record, CARD_AT, record.length - CARD_AT, UTF_8);
    return charge;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Charge that
        && time == that.time
        && cents == that.cents
        && card.equals(that.card);
  }

  @Override
  public int hashCode() {
    return Objects.hash(time, cents, card);
  }
}
