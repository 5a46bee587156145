package dev.mullion.jobtest;

import dev.mullion.row.Json;
import dev.mullion.row.Row;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Pairs expected rows with those that came, in any order, and describes what is left over. */
final class Comparison {
  private static final int UNPAIRED = -1;

  private final List<ExpectedRow> expected;
  private final List<Row> actual;

  /** For each row that came, the expected row that it stands for. */
  private final int[] partners;

  private Comparison(List<ExpectedRow> expected, List<Row> actual) {
    this.expected = expected;
    this.actual = actual;
    this.partners = new int[actual.size()];
    Arrays.fill(partners, UNPAIRED);
  }

  /** The lines of a difference, or none if the rows agree. */
  static List<String> differences(List<ExpectedRow> expected, List<Row> actual, ZoneId zone) {
    Comparison pairs =
        new Comparison(
            expected, actual.stream().sorted(Comparator.comparing(Row::toString)).toList());
    List<ExpectedRow> missing = new ArrayList<>();
    for (int i = 0; i < expected.size(); i++) {
      if (!pairs.pair(i, new BitSet())) {
        missing.add(expected.get(i));
      }
    }
    List<Row> extra = pairs.unpaired();

    List<String> lines = new ArrayList<>();
    for (ExpectedRow row : missing) {
      lines.add("- " + row + "  (" + row.location() + ")");
      Row nearest =
          extra.stream()
              .min(Comparator.comparingInt(other -> row.differencesFrom(other).size()))
              .orElse(null);
      if (nearest != null) {
        extra.remove(nearest);
        lines.add("+ " + Json.text(nearest, zone));
        lines.add("  " + String.join("; ", row.differencesFrom(nearest)));
      }
    }
    extra.forEach(row -> lines.add("+ " + Json.text(row, zone)));
    return lines;
  }

  /**
   * Finds a partner for an expected row. One that lists few fields may have taken the only row that
   * fits this one, and is then moved to another.
   */
  private boolean pair(int wanted, BitSet tried) {
    for (int i = 0; i < partners.length; i++) {
      if (!tried.get(i) && expected.get(wanted).differencesFrom(actual.get(i)).isEmpty()) {
        tried.set(i);
        if (partners[i] == UNPAIRED || pair(partners[i], tried)) {
          partners[i] = wanted;
          return true;
        }
      }
    }
    return false;
  }

  private List<Row> unpaired() {
    return new ArrayList<>(
        IntStream.range(0, partners.length)
            .filter(i -> partners[i] == UNPAIRED)
            .mapToObj(actual::get)
            .toList());
  }
}
