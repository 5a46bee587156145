package dev.mullion.plan;

import dev.mullion.aggregate.Compute;
import dev.mullion.aggregate.Scope;
import dev.mullion.expr.ExpressionException;
import dev.mullion.expr.FieldTypes;
import java.time.ZoneId;
import java.util.Optional;

/**
 * Format 1 records a step's {@code compute} only as {@code {n: count(*), total: sum(amount)}}. The
 * order of what the step stored follows from the formulas, so they are compiled again.
 */
final class FormatOneAggregates {
  private static final String AFTER_NAME = ": ";
  private static final String BETWEEN_FIELDS = ", ";

  private FormatOneAggregates() {}

  /** Empty if a secret was taken out of a formula, or a name looks like the start of one. */
  static Optional<Compute> compile(String setting, ZoneId zone) {
    Compute.Builder all = builder(zone);
    String rest = setting.substring(1, setting.length() - 1) + BETWEEN_FIELDS;
    for (int name = rest.indexOf(AFTER_NAME); name >= 0; name = rest.indexOf(AFTER_NAME)) {
      int start = name + AFTER_NAME.length();
      // A comma inside a formula is in brackets or quotes, so what comes before it cannot compile.
      int end = rest.indexOf(BETWEEN_FIELDS, start);
      while (end >= 0 && !compiles(rest.substring(start, end), zone)) {
        end = rest.indexOf(BETWEEN_FIELDS, end + 1);
      }
      if (end < 0) {
        return Optional.empty();
      }
      all.add(rest.substring(0, name), rest.substring(start, end));
      rest = rest.substring(end + BETWEEN_FIELDS.length());
    }
    return Optional.of(all.build()).filter(compute -> compute.toString().equals(setting));
  }

  private static boolean compiles(String formula, ZoneId zone) {
    try {
      builder(zone).add("", formula);
      return true;
    } catch (ExpressionException unfinished) {
      return false;
    }
  }

  private static Compute.Builder builder(ZoneId zone) {
    return Compute.builder(zone, FieldTypes.UNKNOWN, Scope.SEQUENCE);
  }
}
