package dev.mullion.row;

import dev.mullion.transforms.accumulator.Wire;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.coders.AtomicCoder;
import org.apache.beam.sdk.coders.CoderException;
import org.apache.beam.sdk.util.VarInt;
import org.jspecify.annotations.Nullable;

/** Encodes any of the {@link Values} behind a one-byte tag. Savepoints hold this encoding. */
public final class ValueCoder extends AtomicCoder<@Nullable Object> {
  private static final long serialVersionUID = 1;
  private static final ValueCoder INSTANCE = new ValueCoder();

  private static final int NULL = 0;
  private static final int TEXT = 1;
  private static final int NUMBER = 2;
  private static final int FALSE = 3;
  private static final int TRUE = 4;
  private static final int TIME = 5;
  private static final int LIST = 6;
  private static final int MAP = 7;
  private static final int MARKED_TEXT = 8;
  private static final int TIME_BELOW_MILLIS = 9;

  private ValueCoder() {}

  public static ValueCoder of() {
    return INSTANCE;
  }

  @Override
  public void encode(@Nullable Object value, OutputStream out) throws IOException {
    if (value == null) {
      out.write(NULL);
    } else if (value instanceof String text) {
      out.write(TEXT);
      Wire.writeText(text, out);
    } else if (value instanceof BigDecimal number) {
      out.write(NUMBER);
      Wire.writeDecimal(number, out);
    } else if (value instanceof Boolean truth) {
      out.write(truth ? TRUE : FALSE);
    } else if (value instanceof Instant time) {
      int finer = time.get(ChronoField.NANO_OF_SECOND) % 1_000_000;
      out.write(finer == 0 ? TIME : TIME_BELOW_MILLIS);
      Wire.writeSigned(time.toEpochMilli(), out);
      if (finer != 0) {
        VarInt.encode(finer, out);
      }
    } else if (value instanceof MarkedText marked) {
      out.write(MARKED_TEXT);
      Wire.writeText(marked.text(), out);
      out.write(marked.mark().symbol);
    } else if (value instanceof List<?> items) {
      out.write(LIST);
      VarInt.encode(items.size(), out);
      for (Object item : items) {
        encode(item, out);
      }
    } else if (value instanceof Map<?, ?> members) {
      out.write(MAP);
      VarInt.encode(members.size(), out);
      for (Map.Entry<?, ?> member : members.entrySet()) {
        Wire.writeText(member.getKey().toString(), out);
        encode(member.getValue(), out);
      }
    } else {
      throw new CoderException("a row cannot hold a " + value.getClass().getName());
    }
  }

  /** Writes a number as {@link #encode} does. */
  public static void writeDecimalValue(long unscaled, int scale, OutputStream out)
      throws IOException {
    out.write(NUMBER);
    Wire.writeDecimal(unscaled, scale, out);
  }

  /** Writes text as {@link #encode} does. */
  public static void writeTextValue(byte[] utf8, int start, int length, OutputStream out)
      throws IOException {
    out.write(TEXT);
    VarInt.encode(length, out);
    out.write(utf8, start, length);
  }

  @Override
  public @Nullable Object decode(InputStream in) throws IOException {
    int tag = Wire.readByte(in);
    return switch (tag) {
      case NULL -> null;
      case TEXT -> Wire.readText(in);
      case NUMBER -> Wire.readDecimal(in);
      case FALSE -> false;
      case TRUE -> true;
      case TIME -> Instant.ofEpochMilli(Wire.readSigned(in));
      case TIME_BELOW_MILLIS ->
          Instant.ofEpochMilli(Wire.readSigned(in)).plusNanos(VarInt.decodeInt(in));
      case MARKED_TEXT -> new MarkedText(Wire.readText(in), TextMark.withSymbol(Wire.readByte(in)));
      case LIST -> decodeList(in);
      case MAP -> decodeMap(in);
      default -> throw new CoderException("unknown kind of value: " + tag);
    };
  }

  private List<@Nullable Object> decodeList(InputStream in) throws IOException {
    int size = VarInt.decodeInt(in);
    List<@Nullable Object> items = new ArrayList<>(size);
    for (int i = 0; i < size; i++) {
      items.add(decode(in));
    }
    return items;
  }

  private Map<String, @Nullable Object> decodeMap(InputStream in) throws IOException {
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    for (int left = VarInt.decodeInt(in); left > 0; left--) {
      members.put(Wire.readText(in), decode(in));
    }
    return members;
  }
}
