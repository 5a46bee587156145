package dev.mullion.row;

import static dev.mullion.row.TextMark.COMMA;
import static dev.mullion.row.TextMark.POINT;
import static dev.mullion.row.TextMark.UNSTATED;
import static dev.mullion.row.TextMark.UNSTATED_IN_SEMICOLON_FILE;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.lessThan;
import static org.hamcrest.Matchers.nullValue;
import static org.junit.Assert.assertThrows;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import org.junit.Test;

public class DecimalsTest {
  private static String read(String cell, TextMark mark) {
    return Values.number(mark.text(cell), "price").toPlainString();
  }

  private static String refusal(String cell, TextMark mark) {
    return assertThrows(cell, BadValueException.class, () -> read(cell, mark)).getMessage();
  }

  @Test
  public void readsPlainNumbersExactlyAsBigDecimalDoes() {
    var random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      var digits = new BigInteger(1 + random.nextInt(90), random);
      var number =
          new BigDecimal(random.nextBoolean() ? digits : digits.negate(), random.nextInt(22));
      String text = number.toPlainString();
      assertThat(Values.number(text, "x"), is(number));
      assertThat(Values.number(COMMA.text(text.replace('.', ',')), "x"), is(number));
    }
  }

  @Test
  public void readsWhatCanMeanOnlyOneThing() {
    for (TextMark mark : List.of(UNSTATED, UNSTATED_IN_SEMICOLON_FILE)) {
      assertThat(read("1,25", mark), is("1.25"));
      assertThat(read("1.25", mark), is("1.25"));
      assertThat(read("0,250", mark), is("0.250"));
      assertThat(read("1234,567", mark), is("1234.567"));
      assertThat(read("1.234,56", mark), is("1234.56"));
      assertThat(read("-1,234.56", mark), is("-1234.56"));
      assertThat(read("1,234,567", mark), is("1234567"));
      assertThat(read("1\u202f234,5", mark), is("1234.5"));
      assertThat(read("1'234.5", mark), is("1234.5"));
      assertThat(read(" +.5 ", mark), is("0.5"));
      assertThat(read("\u22127.", mark), is("-7"));
      assertThat(read("1,5E+3", mark), is("1500"));
    }
    assertThat(read("1.250", UNSTATED), is("1.250"));
  }

  @Test
  public void asksForTheDecimalSettingWhenTextCouldBeTwoNumbers() {
    assertThat(
        refusal("1,250", UNSTATED),
        containsString(
            "price is \"1,250\", which could be 1250 or 1.250; give its source decimal"));
    assertThat(refusal("-1.250", UNSTATED_IN_SEMICOLON_FILE), containsString("-1.250 or -1250"));
  }

  @Test
  public void followsTheDecimalSetting() {
    assertThat(read("1,250", POINT), is("1250"));
    assertThat(read("1,250", COMMA), is("1.250"));
    assertThat(read("1.250", COMMA), is("1250"));
    assertThat(refusal("1.5", COMMA), containsString("not a number under the source's decimal"));
    assertThat(refusal("1,25", POINT), containsString("not a number under the source's decimal"));
  }

  @Test
  public void markersOfMissingNumbersAreNull() {
    for (String marker : List.of("", " ", "NA", "N/A", "NaN", "null", " NULL ")) {
      assertThat(marker, Values.number(marker, "x"), nullValue());
    }
  }

  @Test
  public void refusesOtherText() {
    for (String text :
        List.of(
            "abc", "-", ".", "1.2.3", "1,23,4", "12 34", "1e", "0x10", "Infinity", "$5", "5-")) {
      assertThat(refusal(text, UNSTATED), containsString("is not a number"));
    }
  }

  @Test
  public void refusesNumbersPastTheLimitsInAShortMessage() {
    assertThat(read("9".repeat(1000), UNSTATED).length(), is(1000));
    assertThat(read("1e1000", UNSTATED).length(), is(1001));
    assertThat(read("1e-1000", UNSTATED).length(), is(1002));
    for (String text :
        List.of("9".repeat(1001), "9".repeat(5_000_000), "1e1001", "1e-1001", "1e99999999999")) {
      String message = refusal(text, UNSTATED);
      assertThat(message, containsString("past the limit"));
      assertThat(message.length(), lessThan(250));
    }
  }
}
