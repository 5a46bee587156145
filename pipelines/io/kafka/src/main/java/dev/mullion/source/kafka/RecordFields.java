package dev.mullion.source.kafka;

import dev.mullion.format.RecordText;
import dev.mullion.format.UnreadableException;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * Adds those of Kafka's own fields that a job names to its rows. A value's own field of the same
 * name wins. It belongs to one thread.
 */
final class RecordFields {
  private static final String HEADERS = "_headers";
  private static final List<String> ALL =
      List.of("_key", HEADERS, "_topic", "_partition", "_offset", "_timestamp");
  private static final int MOST_LAYOUTS = 1_024;

  private final List<String> names;

  /** Folded. Other headers may hold credentials, and a whole row may be printed. */
  private final Set<String> headers = new HashSet<>();

  private final boolean hasAllHeaders;
  private final Map<Layout, Layout> widened = new HashMap<>();

  RecordFields(List<String> named) {
    List<String> folded = named.stream().map(Layout::fold).toList();
    names =
        ALL.stream()
            .filter(own -> folded.stream().anyMatch(name -> rootOf(name).equals(own)))
            .toList();
    hasAllHeaders = folded.contains(HEADERS);
    folded.stream()
        .filter(name -> name.startsWith(HEADERS + "."))
        .forEach(name -> headers.add(name.substring(HEADERS.length() + 1)));
  }

  static boolean isOne(String name) {
    return ALL.contains(rootOf(Layout.fold(name)));
  }

  private static String rootOf(String name) {
    return name.startsWith(HEADERS + ".") ? HEADERS : name;
  }

  List<String> names() {
    return names;
  }

  Row addTo(Row row, ConsumerRecord<byte[], byte[]> record) {
    if (widened.size() > MOST_LAYOUTS) {
      widened.clear();
    }
    Layout layout = widened.computeIfAbsent(row.layout(), own -> own.plus(names));
    @Nullable Object[] values = row.copyValues(layout.size());
    for (String name : names) {
      int index = layout.indexOf(name);
      if (values[index] == null) {
        values[index] = valueOf(name, record);
      }
    }
    return Row.of(layout, values);
  }

  private @Nullable Object valueOf(String name, ConsumerRecord<byte[], byte[]> record) {
    return switch (name) {
      case "_key" -> text(record.key());
      case "_topic" -> record.topic();
      case "_partition" -> BigDecimal.valueOf(record.partition());
      case "_offset" -> BigDecimal.valueOf(record.offset());
      case "_timestamp" -> record.timestamp() < 0 ? null : Instant.ofEpochMilli(record.timestamp());
      default -> headersOf(record);
    };
  }

  /** Of a header that is repeated the last counts, as in Kafka's own clients. */
  private Map<String, @Nullable Object> headersOf(ConsumerRecord<byte[], byte[]> record) {
    Map<String, @Nullable Object> found = new LinkedHashMap<>();
    for (Header header : record.headers()) {
      if (hasAllHeaders || headers.contains(Layout.fold(header.key()))) {
        found.put(header.key(), text(header.value()));
      }
    }
    return found;
  }

  /**
   * Bytes that are not text, such as a binary number's, are spelled out, so that they stay
   * distinct.
   */
  private static @Nullable String text(byte @Nullable [] bytes) {
    if (bytes == null) {
      return null;
    }
    try {
      String text = RecordText.decode(bytes, 0, bytes.length, "");
      return text.indexOf('\0') < 0 ? text : hex(bytes);
    } catch (UnreadableException e) {
      return hex(bytes);
    }
  }

  private static String hex(byte[] bytes) {
    return "0x" + HexFormat.of().formatHex(bytes);
  }
}
