package dev.mullion.report;

import dev.mullion.advise.Lags;
import dev.mullion.row.Field;
import dev.mullion.row.Key;
import dev.mullion.row.KeyFields;
import dev.mullion.row.Row;
import dev.mullion.transforms.event.Event;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A step's numeric results over time, for its top keys, in bounded memory.
 *
 * <p>When a key has too many points, time is cut more coarsely for all, and each cut keeps its
 * highest value, so that no spike is lost. When there are too many keys, the lighter half is
 * forgotten. A key's weight is the total of its values in the first numeric field.
 */
final class Trends implements Gatherer {
  static final int MAX_FIELDS = 6;
  static final int MAX_POINTS = 400;
  static final int MAX_KEYS = 500;
  static final int SHOWN_KEYS = 6;

  /** The widths of a cut, in milliseconds: round ones up to a day, and doubling from there. */
  private static final long[] WIDTHS = {
    1,
    10,
    100,
    1_000,
    5_000,
    10_000,
    30_000,
    60_000,
    300_000,
    600_000,
    1_800_000,
    3_600_000,
    10_800_000,
    21_600_000,
    43_200_000,
    86_400_000
  };

  private static final Comparator<Map.Entry<Key, Series>> HEAVIEST_FIRST =
      Comparator.<Map.Entry<Key, Series>>comparingDouble(entry -> -entry.getValue().weight)
          .thenComparing(Map.Entry::getKey);

  private final KeyFields key;
  private final List<Field> fields;
  private final LongUnaryOperator drawnAt;
  private final ZoneId zone;
  private final Map<Key, Series> byKey = new HashMap<>();
  private long width = WIDTHS[0];
  private boolean keysForgotten;

  private static final class Series {
    /** By the start of a cut: the highest value of each field, or NaN. */
    Map<Long, double[]> points = new HashMap<>();

    double weight;

    void put(long cut, double[] values) {
      double[] held = points.putIfAbsent(cut, values);
      for (int i = 0; held != null && i < held.length; i++) {
        held[i] = Double.isNaN(held[i]) || values[i] > held[i] ? values[i] : held[i];
      }
    }
  }

  /**
   * Follows the first {@link #MAX_FIELDS} of {@code fields}.
   *
   * @param drawnAt where on the axis a row of a given event time goes
   * @param zone whose hours and days the cuts follow
   */
  Trends(KeyFields key, List<String> fields, LongUnaryOperator drawnAt, ZoneId zone) {
    this.key = key;
    this.fields = fields.stream().limit(MAX_FIELDS).map(Field::named).toList();
    this.drawnAt = drawnAt;
    this.zone = zone;
  }

  @Override
  public synchronized void add(List<Event<Row>> batch) {
    for (Event<Row> event : batch) {
      // The global window's row lies at the end of time, where no axis reaches.
      if (event.time() < Event.MAX_TIME - 1) {
        add(event.value(), drawnAt.applyAsLong(event.time()));
      }
    }
  }

  private void add(Row row, long time) {
    double[] values = new double[fields.size()];
    double weight = Double.NaN;
    for (int i = 0; i < values.length; i++) {
      double value = fields.get(i).get(row) instanceof BigDecimal n ? n.doubleValue() : Double.NaN;
      values[i] = Double.isFinite(value) ? value : Double.NaN;
      weight = Double.isNaN(weight) ? values[i] : weight;
    }
    if (Double.isNaN(weight)) {
      return;
    }
    Series series = byKey.computeIfAbsent(key.keyOf(row), absent -> new Series());
    series.weight += weight;
    series.put(cutOf(time), values);
    while (series.points.size() > MAX_POINTS) {
      coarsen();
    }
    if (byKey.size() > MAX_KEYS) {
      keysForgotten = true;
      heaviest(byKey.size()).stream()
          .skip(MAX_KEYS / 2)
          .map(Map.Entry::getKey)
          .toList()
          .forEach(byKey::remove);
    }
  }

  private long cutOf(long time) {
    if (width == 1) {
      return time;
    }
    ZoneOffset offset = zone.getRules().getOffset(Instant.ofEpochMilli(time));
    long local = time + offset.getTotalSeconds() * 1_000L;
    Instant cut = Instant.ofEpochMilli(local - Math.floorMod(local, width));
    return ZonedDateTime.ofLocal(LocalDateTime.ofInstant(cut, ZoneOffset.UTC), zone, offset)
        .toInstant()
        .toEpochMilli();
  }

  /** Each width is a multiple of the one before, so the old cuts merge without splitting. */
  private void coarsen() {
    width = Arrays.stream(WIDTHS).filter(wider -> wider > width).findFirst().orElse(2 * width);
    for (Series series : byKey.values()) {
      Map<Long, double[]> finer = series.points;
      series.points = new HashMap<>();
      finer.forEach((time, values) -> series.put(cutOf(time), values));
    }
  }

  private List<Map.Entry<Key, Series>> heaviest(int limit) {
    return byKey.entrySet().stream().sorted(HEAVIEST_FIRST).limit(limit).toList();
  }

  synchronized ReportPage.Charts digest(CellText cells) {
    // In key order, so that a key keeps its colour when the ranking changes.
    List<Map.Entry<Key, Series>> top =
        heaviest(SHOWN_KEYS).stream().sorted(Map.Entry.comparingByKey()).toList();
    TreeSet<Long> times = new TreeSet<>();
    top.forEach(entry -> times.addAll(entry.getValue().points.keySet()));

    List<ReportPage.Chart> charts = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      List<List<@Nullable Double>> lines = new ArrayList<>();
      boolean anyNumber = false;
      for (Map.Entry<Key, Series> entry : top) {
        List<@Nullable Double> line = new ArrayList<>();
        for (long time : times) {
          double[] values = entry.getValue().points.get(time);
          double value = values == null ? Double.NaN : values[i];
          line.add(Double.isNaN(value) ? null : Double.valueOf(value));
          anyNumber |= !Double.isNaN(value);
        }
        lines.add(line);
      }
      if (anyNumber) {
        charts.add(new ReportPage.Chart(cells.of(fields.get(i).name()), lines));
      }
    }
    List<String> labels = top.stream().map(entry -> cells.of(label(entry.getKey()))).toList();
    return new ReportPage.Charts(
        charts.isEmpty() ? "" : caption(charts.get(0).field()), labels, List.copyOf(times), charts);
  }

  private static String label(Key key) {
    return key.size() == 0
        ? "all"
        : key.texts().stream().map(String::valueOf).collect(Collectors.joining(", "));
  }

  private String caption(String rankedBy) {
    List<String> sentences = new ArrayList<>();
    if (keysForgotten) {
      sentences.add(
          "There are over %s keys, so these top %s by total %s are an estimate, and may lack early points."
              .formatted(MAX_KEYS, SHOWN_KEYS, rankedBy));
    } else if (byKey.size() > SHOWN_KEYS) {
      sentences.add(
          "The top %s of %s keys, by total %s.".formatted(SHOWN_KEYS, byKey.size(), rankedBy));
    }
    if (width > 1) {
      sentences.add("Each point is the highest value in " + Lags.format(width) + ".");
    }
    return String.join(" ", sentences);
  }
}
