package dev.mullion.cluster.audit;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The job's input, as it lies in the topic. */
public final class Input {
  public static final String TOPIC = "orders";

  /** The source's {@code lag}. */
  public static final Duration LAG = Duration.ofSeconds(1);

  /** An event that is this far behind its partition must be late for every step. */
  public static final Duration HOPELESS = Duration.ofMinutes(15);

  /** The kind of the events that only move the watermark. Every step filters them out. */
  public static final String END = "end";

  private static final ObjectMapper JSON = new ObjectMapper();

  private final List<Event> events = new ArrayList<>();
  private final Map<String, String> unusable = new LinkedHashMap<>();
  private final Map<Integer, Long> highest = new HashMap<>();

  /** Takes a partition's next record. */
  void add(int partition, long offset, String value) {
    try {
      JsonNode fields = JSON.readTree(value);
      long time = Instant.parse(fields.path("ts").asText()).toEpochMilli();
      long highestBefore = highest.merge(partition, time, Math::max);
      String kind = fields.path("kind").asText();
      if (!kind.equals(END)) {
        String price = fields.path("price").asText();
        events.add(
            new Event(
                partition,
                offset,
                fields.path("id").asLong(),
                time,
                kind,
                fields.path("user").asText(),
                fields.path("till").asText(),
                fields.path("amount").asLong(),
                price.matches("\\d+") ? Long.valueOf(price) : null,
                highestBefore));
      }
    } catch (JsonProcessingException e) {
      unusable.put(origin(partition, offset), "unreadable");
    } catch (DateTimeParseException e) {
      unusable.put(origin(partition, offset), "bad_time");
    }
  }

  static String origin(int partition, long offset) {
    return TOPIC + "/" + partition + "@" + offset;
  }

  /** In the order of each partition. */
  List<Event> events() {
    return events;
  }

  /** The reason for each record that the source must reject, by origin. */
  Map<String, String> unusable() {
    return unusable;
  }
}
