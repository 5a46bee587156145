package dev.mullion.transforms.schema;

import static java.util.stream.Collectors.joining;

import com.google.auto.value.AutoValue;
import java.io.Serializable;
import java.util.stream.IntStream;
import org.apache.beam.sdk.schemas.AutoValueSchema;
import org.apache.beam.sdk.schemas.JavaFieldSchema;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.annotations.DefaultSchema;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TimestampedValue;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/** One payment in each of the forms that can have a schema. */
final class Samples {
  static final Schema SHOP = Schema.builder().addStringField("country").build();
  static final Schema PAYMENT =
      Schema.builder()
          .addNullableField("card", FieldType.STRING)
          .addNullableField("cents", FieldType.INT64)
          .addDoubleField("share")
          .addNullableField("shop", FieldType.row(SHOP))
          .build();

  private Samples() {}

  record PaymentRecord(String card, long cents) implements Serializable {}

  @DefaultSchema(JavaFieldSchema.class)
  public static final class PaymentPojo {
    public String card = "";
    public long cents;

    static PaymentPojo of(String card, long cents) {
      PaymentPojo payment = new PaymentPojo();
      payment.card = card;
      payment.cents = cents;
      return payment;
    }
  }

  @AutoValue
  @DefaultSchema(AutoValueSchema.class)
  public abstract static class PaymentValue {
    public abstract String getCard();

    public abstract long getCents();

    static PaymentValue of(String card, long cents) {
      return new AutoValue_Samples_PaymentValue.Builder().setCard(card).setCents(cents).build();
    }

    @AutoValue.Builder
    public abstract static class Builder {
      public abstract Builder setCard(String card);

      public abstract Builder setCents(long cents);

      public abstract PaymentValue build();
    }
  }

  static TimestampedValue<Row> payment(long time, @Nullable String card, @Nullable Long cents) {
    Row shop = time % 2 == 0 ? Row.withSchema(SHOP).addValue("NZ").build() : null;
    return at(time, Row.withSchema(PAYMENT).addValues(card, cents, time / 4.0, shop).build());
  }

  static <T> TimestampedValue<T> at(long time, T value) {
    return TimestampedValue.of(value, Instant.ofEpochMilli(time));
  }

  /** Expects these rows, each written as its values with times in milliseconds. */
  static void expect(String name, PCollection<Row> rows, String... expected) {
    PAssert.that(
            name, rows.apply(name, MapElements.into(TypeDescriptors.strings()).via(Samples::text)))
        .containsInAnyOrder(expected);
  }

  private static String text(@Nullable Object value) {
    if (value instanceof Row row) {
      return IntStream.range(0, row.getFieldCount())
          .mapToObj(i -> text(row.getValue(i)))
          .collect(joining(" "));
    }
    return value instanceof Instant time ? "@" + time.getMillis() : String.valueOf(value);
  }
}
