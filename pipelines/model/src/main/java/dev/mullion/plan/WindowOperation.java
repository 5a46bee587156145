package dev.mullion.plan;

import dev.mullion.aggregate.Compute;
import dev.mullion.expr.Type;
import dev.mullion.flow.Origins;
import dev.mullion.job.Span;
import dev.mullion.plan.WindowGeometry.AlignedWindows;
import dev.mullion.plan.WindowGeometry.CountedWindows;
import dev.mullion.plan.WindowGeometry.Global;
import dev.mullion.plan.WindowGeometry.SessionWindows;
import dev.mullion.sink.Feed.Panes;
import dev.mullion.sink.ResultIds;
import dev.mullion.transforms.Aggregate;
import dev.mullion.transforms.SeveralSizes;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.joda.time.Interval;
import org.joda.time.Months;
import org.jspecify.annotations.Nullable;

/**
 * {@code window}: aggregates each key's events by window. A row has the key, the {@link #BOUNDS},
 * what was computed, and the {@link #closingFields}.
 *
 * @param sizes each of several sizes by the spelling that ends its fields' names, or none if there
 *     is only the geometry's. That is the longest
 * @param fill for how long after a key's last events empty windows come too
 * @param evict how many of a window's newest events count, if not all
 * @param early how often an open window comes early, if it does
 * @param definition all of the above as the library takes it, which knows each window's bounds
 */
public record WindowOperation(
    WindowGeometry geometry,
    Map<String, Span> sizes,
    ZoneId zone,
    Duration fill,
    @Nullable EventsOrTime evict,
    @Nullable EventsOrTime early,
    Duration lateness,
    Panes panes,
    Aggregate definition,
    Compute compute)
    implements Aggregating {
  public static final String START = "window_start";
  public static final String END = "window_end";
  public static final String PANE = "pane";
  public static final String REVISION = "revision";
  public static final List<String> BOUNDS = List.of(START, END);

  /** A length of {@code time} or, if that is null, a number of {@code events}. */
  public record EventsOrTime(int events, @Nullable Duration time) {}

  /** The fields after the computed ones, in order. */
  public static Map<String, Type> closingFields(WindowGeometry geometry, Panes panes) {
    Map<String, Type> fields = new LinkedHashMap<>();
    if (geometry instanceof CountedWindows) {
      fields.put("complete", Type.BOOLEAN);
    }
    if (panes != Panes.SINGLE) {
      fields.put(PANE, Type.TEXT);
      fields.put(REVISION, Type.INTEGER);
    }
    return fields;
  }

  /** The fields that {@code compute} gives: with several sizes, each one for each size in turn. */
  public Map<String, Type> computed() {
    if (sizes.isEmpty()) {
      return compute.types();
    }
    Map<String, Type> fields = new LinkedHashMap<>();
    compute
        .types()
        .forEach(
            (name, type) -> sizes.keySet().forEach(size -> fields.put(name + "_" + size, type)));
    return fields;
  }

  /** The library's windows of these {@link #sizes}, or a refusal of them. */
  public SeveralSizes severalSizes() {
    Collection<Span> all = sizes.values();
    SeveralSizes windows =
        all.stream().allMatch(size -> size.months() > 0)
            ? definition.withSizes(
                all.stream().map(size -> Months.months(size.months())).toArray(Months[]::new))
            : definition.withSizes(
                all.stream()
                    .map(size -> org.joda.time.Duration.millis(size.millis()))
                    .toArray(org.joda.time.Duration[]::new));
    windows.validate();
    return windows;
  }

  public boolean hasPanes() {
    return panes != Panes.SINGLE;
  }

  /** The first {@code limit} aligned windows that hold {@code time}, earliest first. */
  public List<Interval> windowsOf(long time, int limit) {
    return definition.windowsOf(org.joda.time.Instant.ofEpochMilli(time), limit);
  }

  @Override
  public Collection<String> computedFields() {
    return computed().keySet();
  }

  @Override
  public boolean beginsByTheClock() {
    return geometry instanceof AlignedWindows;
  }

  @Override
  public WindowOperation with(Compute other) {
    return new WindowOperation(
        geometry, sizes, zone, fill, evict, early, lateness, panes, definition, other);
  }

  @Override
  public StateFingerprint fingerprint(Step step) {
    ZoneId rules = zone.normalized();
    return StateFingerprint.of(
            "window",
            geometry.fingerprint().withIf(!sizes.isEmpty(), "size", List.copyOf(sizes.values())))
        .withIf(geometry instanceof AlignedWindows && !rules.equals(ZoneOffset.UTC), "zone", rules)
        .withIf(!fill.isZero(), "fill", fill)
        .with("evict", eviction())
        .with(
            "early",
            early == null
                ? null
                : early.time() == null
                    ? StateFingerprint.of("events", early.events())
                    : early.time())
        .withIf(!lateness.isZero(), "allowed_lateness", lateness)
        .withIf(panes == Panes.DISCARDING, "panes", "discarding")
        .computing(compute);
  }

  /** The setting {@code evict} in one spelling, if there is one. */
  public @Nullable StateFingerprint eviction() {
    if (evict == null) {
      return null;
    }
    return evict.time() == null
        ? StateFingerprint.of("keep_last", evict.events())
        : StateFingerprint.of("keep_within", evict.time());
  }

  @Override
  public long lateFrom(long time) {
    if (geometry instanceof Global) {
      return Long.MAX_VALUE;
    }
    long closes =
        geometry instanceof AlignedWindows ? windowsOf(time, 1).get(0).getEndMillis() : time + 1;
    return closes + lateness.toMillis();
  }

  @Override
  public Coverage coverage(Step step, long from, Coverage carried) {
    if (geometry instanceof AlignedWindows) {
      // A row's time is just before its end, and no later window holds a time before from.
      List<Interval> holding = windowsOf(from - 1, Integer.MAX_VALUE);
      return Coverage.partialBefore(holding.get(holding.size() - 1).getEndMillis());
    } else if (geometry instanceof SessionWindows sessions) {
      return coverageOf(sessions, step.name(), from);
    } else if (geometry instanceof CountedWindows) {
      // Only the row itself tells when a count window began.
      return new Coverage(
          from,
          (row, time, position) ->
              (row.get(START) instanceof Instant start ? start.toEpochMilli() : time) < from);
    }
    return Coverage.partialBefore(Coverage.NEVER);
  }

  /**
   * A missed event may have begun any session that starts within a gap of it. Where each event has
   * its own gap, the session's length stands in for the unknown one.
   */
  private static Coverage coverageOf(SessionWindows sessions, String step, long from) {
    boolean varies = sessions.gap() == null;
    long gap = sessions.gap() == null ? 0 : sessions.gap().toMillis();
    long longest = sessions.max() == null ? gap : sessions.max().toMillis();
    ResultIds ids = new Origins(List.of()).idsOf(step);
    return new Coverage(
        from + gap + longest,
        (row, time, position) -> {
          ResultIds.Session session = ids.sessionOf(position);
          return session.start() < from + (varies ? session.end() - session.start() : gap);
        });
  }
}
