package dev.mullion.row;

import static org.junit.Assert.assertEquals;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.Test;

public class PaddingTest {
  private static final Layout LAYOUT = Layout.of("a", "b");
  private static final KeyFields WRITTEN = KeyFields.of(LAYOUT.names());

  @Test
  public void anyRowsOfEqualNumbersShareAKeyThatRemembersHowTheyWereWritten() {
    Random random = new Random(1);
    for (int trial = 0; trial < 500; trial++) {
      BigDecimal number = BigDecimal.valueOf(random.nextInt(41) * 5L - 100, random.nextInt(2));
      BigDecimal bare = new BigDecimal(number.stripTrailingZeros().toPlainString());
      int[] zeros = random.ints(1 + random.nextInt(4), 0, 3).toArray();
      long kinds = KeyFields.NO_KINDS;
      Key key = Key.ofAll("1.0", bare.toPlainString());
      for (int count : zeros) {
        Row row = Row.of(LAYOUT, "1.0", bare.setScale(bare.scale() + count));
        assertEquals(key, WRITTEN.byValue().keyOf(row));
        kinds = KeyFields.mergeKinds(kinds, WRITTEN.kindsOf(row));
      }
      BigDecimal longest = bare.setScale(bare.scale() + Arrays.stream(zeros).max().orElseThrow());
      assertEquals(Key.ofAll("1.0", longest.toPlainString()), KeyFields.asWritten(key, kinds));
      assertEquals("1.0", KeyFields.value(key, 0, kinds));
      assertEquals(
          Arrays.stream(zeros).allMatch(count -> count > 0) ? longest : bare,
          KeyFields.value(key, 1, kinds));
    }
  }

  @Test
  public void aKeyAsWrittenKeepsItsTextAndIdBesideKindsOfFormatOne() {
    Row row = Row.of(LAYOUT, new BigDecimal("7.0"), new BigDecimal("2.50"));
    Key key = WRITTEN.keyOf(row);
    long twoNumbers = 4 | 4 << 3;
    for (long kinds :
        new long[] {WRITTEN.kindsOf(row), KeyFields.mergeKinds(twoNumbers, WRITTEN.kindsOf(row))}) {
      assertEquals(Key.ofAll("7.0", "2.50"), KeyFields.asWritten(key, kinds));
      assertEquals(
          row.values(), List.of(KeyFields.value(key, 0, kinds), KeyFields.value(key, 1, kinds)));
    }
  }
}
