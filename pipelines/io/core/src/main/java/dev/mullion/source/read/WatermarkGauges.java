package dev.mullion.source.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.mullion.job.Span;
import dev.mullion.row.Values;
import dev.mullion.transforms.event.Event;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.beam.sdk.metrics.Gauge;
import org.apache.beam.sdk.metrics.GaugeResult;
import org.apache.beam.sdk.metrics.MetricNameFilter;
import org.apache.beam.sdk.metrics.MetricResult;
import org.apache.beam.sdk.metrics.MetricResults;
import org.apache.beam.sdk.metrics.Metrics;
import org.apache.beam.sdk.metrics.MetricsFilter;

/**
 * Each reader's gauges, and the phrase that the status line makes of them. For reader N they are
 * {@code watermarkMsN}, {@code watermarkBehindMsN}, {@code holdingPartitionN}, {@code waitsForN}
 * and, for each field that was in doubt, {@code sawFieldN-HEX}. The field's name is in hexadecimal
 * because Flink rewrites punctuation in a metric's name.
 */
public final class WatermarkGauges {
  private static final String WATERMARK = "watermarkMs";
  private static final String BEHIND = "watermarkBehindMs";
  private static final String HOLDER = "holdingPartition";
  private static final String WAIT = "waitsFor";
  private static final String SAW_FIELD = "sawField";

  /** How far behind a watermark is that has not begun. */
  private static final long NOT_BEGUN = -1;

  private final String source;
  private final int split;
  private final Gauge at;
  private final Gauge behind;
  private final Gauge holder;
  private final Gauge wait;
  private final Map<String, Gauge> sawField = new HashMap<>();

  WatermarkGauges(String source, int split) {
    this.source = source;
    this.split = split;
    at = Metrics.gauge(source, WATERMARK + split);
    behind = Metrics.gauge(source, BEHIND + split);
    holder = Metrics.gauge(source, HOLDER + split);
    wait = Metrics.gauge(source, WAIT + split);
  }

  void update(SplitReader reader, long now) {
    long watermark = reader.watermark();
    at.set(watermark);
    behind.set(watermark == Event.MIN_TIME ? NOT_BEGUN : Math.max(0, now - watermark));
    holder.set(reader.holder());
    wait.set(reader.waitsFor().ordinal());
    reader
        .fieldsSeen()
        .forEach((field, seen) -> sawField.computeIfAbsent(field, this::gaugeOf).set(seen ? 1 : 0));
  }

  private Gauge gaugeOf(String field) {
    return Metrics.gauge(
        source, SAW_FIELD + split + "-" + HexFormat.of().formatHex(field.getBytes(UTF_8)));
  }

  /** Whether {@code gauges}, a source's by name, are those of any reader. */
  public static boolean hasReader(Map<String, Long> gauges) {
    return named(WATERMARK, gauges).findAny().isPresent();
  }

  /** The lowest watermark among a source's {@code gauges}; empty until each reader has one. */
  public static OptionalLong lowest(Map<String, Long> gauges) {
    long lowest =
        named(WATERMARK, gauges).mapToLong(Map.Entry::getValue).min().orElse(Event.MIN_TIME);
    return lowest <= Event.OPEN_WATERMARK ? OptionalLong.empty() : OptionalLong.of(lowest);
  }

  /** Whether a source's {@code gauges} show a reader that waits for a server. */
  public static boolean isCutOff(Map<String, Long> gauges) {
    return waitsIn(gauges)
        .anyMatch(wait -> wait == SplitReader.Wait.BROKERS || wait == SplitReader.Wait.REGISTRY);
  }

  private static Stream<SplitReader.Wait> waitsIn(Map<String, Long> values) {
    return named(WAIT, values).map(gauge -> SplitReader.Wait.values()[gauge.getValue().intValue()]);
  }

  /** As in "watermark 12s behind, held by partition 3", for the reader that is furthest behind. */
  public static Optional<String> status(
      String source, MetricResults metrics, IntFunction<String> partitions) {
    MetricsFilter filter =
        MetricsFilter.builder().addNameFilter(MetricNameFilter.inNamespace(source)).build();
    Map<String, Long> values = new HashMap<>();
    for (MetricResult<GaugeResult> gauge : metrics.queryMetrics(filter).getGauges()) {
      values.put(gauge.getName().getName(), gauge.getAttempted().getValue());
    }
    return named(BEHIND, values)
        .max(Map.Entry.comparingByValue(Long::compareUnsigned))
        .map(
            slowest ->
                phrase(
                        slowest.getValue(),
                        values.getOrDefault(slowest.getKey().replace(BEHIND, HOLDER), -1L),
                        partitions)
                    + waits(values)
                    + neverSeen(source, values));
  }

  private static Stream<Map.Entry<String, Long>> named(String prefix, Map<String, Long> values) {
    return values.entrySet().stream().filter(gauge -> gauge.getKey().startsWith(prefix));
  }

  private static String waits(Map<String, Long> values) {
    return waitsIn(values)
        .distinct()
        .sorted()
        .map(
            wait ->
                switch (wait) {
                  case NONE -> "";
                  case BROKERS -> ", waiting for the brokers";
                  case REGISTRY -> ", waiting for the schema registry";
                  case HISTORY -> ", loading the history";
                  case OTHER_READERS -> ", waiting for an older backlog";
                })
        .collect(joining());
  }

  private static String neverSeen(String source, Map<String, Long> values) {
    Map<String, Long> byAnyReader = new TreeMap<>();
    named(SAW_FIELD, values)
        .forEach(
            gauge -> {
              String hex = gauge.getKey().substring(gauge.getKey().indexOf('-') + 1);
              String field = new String(HexFormat.of().parseHex(hex), UTF_8);
              byAnyReader.merge(field, gauge.getValue(), Math::max);
            });
    byAnyReader.values().removeIf(seen -> seen == 1);
    return byAnyReader.isEmpty()
        ? ""
        : byAnyReader.keySet().stream()
            .map(Values::describe)
            .collect(joining(" or ", "; no record of " + source + " has had ", ""));
  }

  private static String phrase(long behind, long holder, IntFunction<String> partitions) {
    String watermark =
        behind == NOT_BEGUN
            ? "no watermark yet"
            : "watermark " + Span.format(Duration.ofSeconds(behind / 1000)) + " behind";
    return holder < 0 ? watermark : watermark + ", held by " + partitions.apply((int) holder);
  }
}
