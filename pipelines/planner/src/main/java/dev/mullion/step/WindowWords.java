package dev.mullion.step;

import dev.mullion.aggregate.Compute;
import dev.mullion.flow.Explanation;
import dev.mullion.flow.Explanation.Topic;
import dev.mullion.flow.Shape;
import dev.mullion.job.Setting;
import dev.mullion.row.KeyFields;
import dev.mullion.step.WindowSettings.WindowType;
import dev.mullion.transforms.event.Timing;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import org.joda.time.Interval;

/** Explains a window step. The example bounds are the library's own, so they cannot mislead. */
record WindowWords(StepSettings step, WindowSettings window, KeyFields key, Compute compute) {
  private static final LocalDateTime EXAMPLE = LocalDateTime.of(2025, 3, 12, 10, 17, 42);
  private static final int MOST_WINDOWS = 1_000_001;

  void say(Explanation out) {
    out.say(
        Topic.DOES,
        "Computes %s %s, in %s."
            .formatted(Words.list(compute.names()), Words.forEach(key), windows()));
    switch (window.type()) {
      case FIXED, SLIDING, CUMULATING -> sayAligned(out);
      case SESSION -> saySession(out);
      case COUNT -> sayCount(out);
      case GLOBAL -> sayGlobal(out);
    }
    sayExtras(out);
    Words.sayCosts(out, compute, input());
  }

  private String windows() {
    return switch (window.type()) {
      case FIXED -> "windows of " + own("size") + ", one after another";
      case SLIDING -> "windows of " + own("size") + ", one starting every " + own("every");
      case CUMULATING -> "each " + own("size") + " so far, at every " + own("every");
      case SESSION ->
          "sessions that end "
              + (window.gapSeconds() == null ? own("gap") : window.gapSeconds().text() + " seconds")
              + " after their last event"
              + window
                  .window()
                  .find("max")
                  .map(max -> ", or " + max + " after their start")
                  .orElse("");
      case COUNT -> "windows of the last " + own("size") + " events";
      case GLOBAL -> "one window that holds everything";
    };
  }

  private void sayAligned(Explanation out) {
    ZonedDateTime event = EXAMPLE.atZone(step.zone());
    long time = event.toInstant().toEpochMilli();
    List<Interval> holders =
        window.aggregate().windowsOf(org.joda.time.Instant.ofEpochMilli(time), MOST_WINDOWS);
    Interval first = holders.get(0);
    String which =
        holders.size() == 1
            ? bounds(first)
            : String.format(
                Locale.ROOT,
                "%,d windows, from %s to %s",
                holders.size(),
                bounds(first),
                bounds(holders.get(holders.size() - 1)));
    out.say(
        Topic.EXAMPLE,
        "An event at %s is in %s."
            .formatted(event.format(DateTimeFormatter.ISO_OFFSET_DATE_TIME), which));

    String period = own(window.type() == WindowType.FIXED ? "size" : "every");
    out.say(
        Topic.FIRES,
        "One row for each %s with events, %s."
            .formatted(
                key.names().isEmpty() ? "window" : "key and window",
                (input().isBatch() ? "" : "every " + period + " of event time, ")
                    + Words.once(input(), "the window's end")));
    if (!input().isBatch()) {
      out.say(
          Topic.FIRST,
          "Up to %s after the first event, plus the source's lag; for the example, once time reaches %s.%s"
              .formatted(
                  period,
                  clock(first.getEndMillis()),
                  window.type() == WindowType.SLIDING
                      ? " The first windows start before the data does."
                      : ""));
    }
    out.say(
        Topic.STATE,
        "One partial result for each key and each %s of its open windows, however many windows share it."
            .formatted(period));
    String lateness = step.all().find("allowed_lateness").map(l -> " by " + l).orElse("");
    Words.sayLate(
        out,
        input(),
        "An event is late once the watermark has passed its window's end%s%s."
            .formatted(
                lateness,
                window.overlaps()
                    ? ", and partly late while only its later windows are open"
                    : ""));
  }

  private void saySession(Explanation out) {
    if (window.gapSeconds() == null) {
      Duration gap = window.window().require("gap").duration();
      Duration length =
          window
              .window()
              .find("max")
              .map(Setting::duration)
              .filter(max -> max.compareTo(gap) < 0)
              .orElse(gap);
      long time = EXAMPLE.atZone(step.zone()).toInstant().toEpochMilli();
      out.say(
          Topic.EXAMPLE,
          "A lone event makes %s. One at that end starts a new session."
              .formatted(bounds(new Interval(time, time + length.toMillis()))));
    }
    out.say(Topic.FIRES, "Once for each session, " + Words.once(input(), "its end") + ".");
    if (!input().isBatch()) {
      out.say(Topic.FIRST, "When a key has first been silent for the gap, plus the source's lag.");
    }
    out.say(Topic.STATE, "One partial result for each open session.");
    if (isLive() && !window.window().has("max")) {
      out.say(
          Topic.WARNING, "A key that never pauses never ends its session; max puts a limit on it.");
    }
    String lateness =
        step.all().find("allowed_lateness").map(l -> "more than " + l + " ").orElse("");
    Words.sayLate(
        out, input(), "An event is late if its time is " + lateness + "behind the watermark.");
  }

  private void sayCount(Explanation out) {
    int size = window.window().require("size").count();
    long every = window.window().find("every").map(Setting::count).orElse(size);
    out.say(
        Topic.EXAMPLE,
        "A key's events 1 to %d, then %d to %d."
            .formatted(every, Math.max(1, 2 * every - size + 1), 2 * every));
    String timeout =
        window
            .window()
            .find("timeout")
            .map(t -> ", or " + t + " after the oldest unreported event")
            .orElse("");
    out.say(
        Topic.FIRES,
        "Once for every %d events of a key%s, %s."
            .formatted(every, timeout, Words.once(input(), "that moment")));
    if (!input().isBatch()) {
      out.say(Topic.FIRST, "When a key has had " + every + " events, plus the source's lag.");
    }
    out.say(Topic.STATE, "Partial results for each key's last " + size + " events.");
    if (isLive() && timeout.isEmpty()) {
      out.say(
          Topic.WARNING,
          "State grows without bound if keys keep changing, and a quiet key never reports; add a timeout.");
    }
    Words.sayLateIfBehind(out, input());
  }

  private void sayGlobal(Explanation out) {
    out.say(Topic.FIRES, "Once for each key, when the input ends.");
    out.say(Topic.STATE, "One partial result for each key.");
    out.say(Topic.LATE, "None: the window takes every event.");
    if (isLive() && (!key.names().isEmpty() || !compute.keptValues().isEmpty())) {
      out.say(
          Topic.WARNING,
          "State grows without bound, since the window never closes and forgets nothing.");
    }
  }

  private void sayExtras(Explanation out) {
    step.all()
        .find("fill")
        .ifPresent(
            fill ->
                out.say(
                    Topic.FIRES,
                    "Empty windows come too, for " + fill + " after a key's last with events."));
    step.all()
        .find("evict")
        .ifPresent(
            evict -> {
              out.say(Topic.DOES, "Only each window's newest events count: " + evict + ".");
              out.say(Topic.STATE, "Also those newest events themselves.");
            });
    if (input().isBatch()) {
      return;
    }
    step.all()
        .find("early")
        .map(
            early ->
                early.isMapping()
                    ? early.settings().require("events") + " events"
                    : early + " by the wall clock")
        .ifPresent(
            period ->
                out.say(
                    Topic.FIRES,
                    "Open windows that changed also come early, after every " + period + "."));
    step.all()
        .find("allowed_lateness")
        .ifPresent(
            l ->
                out.say(Topic.FIRES, "For " + l + " more, each straggler brings a corrected row."));
  }

  private Shape input() {
    return step.input();
  }

  private boolean isLive() {
    return input().timing().kind() == Timing.Kind.LIVE;
  }

  private String own(String setting) {
    return window.window().require(setting).toString();
  }

  private String bounds(Interval interval) {
    return "[" + clock(interval.getStartMillis()) + ", " + clock(interval.getEndMillis()) + ")";
  }

  /** The time of day, and the date only if it is not the example's. */
  private String clock(long millis) {
    LocalDateTime time = LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), step.zone());
    boolean sameDay = time.toLocalDate().equals(EXAMPLE.toLocalDate());
    return time.format(
        sameDay ? DateTimeFormatter.ISO_LOCAL_TIME : DateTimeFormatter.ISO_LOCAL_DATE_TIME);
  }
}
