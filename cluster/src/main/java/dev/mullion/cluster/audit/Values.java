package dev.mullion.cluster.audit;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Spells the values of a row in one way, whichever sink they came from. */
final class Values {
  private static final Pattern TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT.*");

  private Values() {}

  /** As {@code user=u1 n=3}. */
  static String of(JsonNode row, List<String> fields) {
    return fields.stream().map(field -> field + "=" + text(row.path(field))).collect(joining(" "));
  }

  static Instant time(JsonNode value) {
    return OffsetDateTime.parse(value.asText()).toInstant();
  }

  private static String text(JsonNode value) {
    if (value.isArray()) {
      List<String> items = new ArrayList<>();
      value.forEach(item -> items.add(text(item)));
      return items.toString();
    }
    if (value.isNumber()) {
      return value.decimalValue().stripTrailingZeros().toPlainString();
    }
    if (value.isMissingNode() || value.isNull()) {
      return "null";
    }
    return TIME.matcher(value.asText()).matches() ? time(value).toString() : value.asText();
  }
}
