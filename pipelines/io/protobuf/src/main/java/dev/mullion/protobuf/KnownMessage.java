package dev.mullion.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import dev.mullion.format.DataType;
import dev.mullion.format.DataType.Plain;
import dev.mullion.format.StoredValues;
import dev.mullion.row.Decimals;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The messages that stand for one value, such as a time. */
enum KnownMessage {
  TIMESTAMP(Plain.TIME_NANOS),
  /** In seconds. */
  DURATION(new DataType.Decimal(21, 9)),
  DECIMAL(new DataType.Decimal(Decimals.MAX_DIGITS, 0)),
  DATE(Plain.DATE_TEXT),
  /** A message that is there for its one field that is set: a wrapper, or a part of a Struct. */
  WRAPPER(Plain.ANY);

  private static final Map<String, KnownMessage> BY_NAME =
      Map.of(
          "google.protobuf.Timestamp",
          TIMESTAMP,
          "google.protobuf.Duration",
          DURATION,
          "confluent.type.Decimal",
          DECIMAL,
          "google.type.Date",
          DATE);

  @SuppressWarnings("ImmutableEnumChecker") // These hold no collection.
  final DataType type;

  KnownMessage(DataType type) {
    this.type = type;
  }

  static @Nullable KnownMessage of(Descriptor message) {
    String file = message.getFile().getName();
    boolean wraps =
        message.getContainingType() == null
            && (file.equals("google/protobuf/wrappers.proto")
                || file.equals("google/protobuf/struct.proto"));
    return wraps ? WRAPPER : BY_NAME.get(message.getFullName());
  }

  /** The value of a message with these members, in which a decimal's bytes are already a number. */
  @Nullable Object valueOf(Map<String, @Nullable Object> members, String field) {
    return switch (this) {
      case TIMESTAMP ->
          StoredValues.instant(whole(members, "seconds"), whole(members, "nanos"), field);
      case DURATION ->
          Decimals.shortest(
              BigDecimal.valueOf(whole(members, "seconds"))
                  .add(BigDecimal.valueOf(whole(members, "nanos"), 9)));
      case DECIMAL -> {
        BigInteger digits =
            members.get("value") instanceof BigDecimal number
                ? number.toBigInteger()
                : BigInteger.ZERO;
        yield Decimals.checked(new BigDecimal(digits, (int) whole(members, "scale")), field);
      }
      case DATE ->
          String.format(
              Locale.ROOT,
              "%04d-%02d-%02d",
              whole(members, "year"),
              whole(members, "month"),
              whole(members, "day"));
      case WRAPPER ->
          members.get("null_value") != null
              ? null
              : members.values().stream().filter(Objects::nonNull).findFirst().orElse(null);
    };
  }

  private static long whole(Map<String, @Nullable Object> members, String name) {
    return members.get(name) instanceof BigDecimal number ? number.longValue() : 0;
  }
}
