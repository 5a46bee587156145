package dev.mullion.explain;

import dev.mullion.explain.Explanation.Topic;
import dev.mullion.job.Span;
import dev.mullion.plan.Step;
import dev.mullion.plan.StreamShape;
import dev.mullion.plan.WindowGeometry;
import dev.mullion.plan.WindowGeometry.AlignedWindows;
import dev.mullion.plan.WindowGeometry.CountedWindows;
import dev.mullion.plan.WindowGeometry.SessionWindows;
import dev.mullion.plan.WindowGeometry.WindowType;
import dev.mullion.plan.WindowOperation;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import org.joda.time.Interval;

/** Explains {@code window}. The example bounds are the library's own, so they cannot mislead. */
record WindowExplainer(Step step, WindowOperation window, Explanation out) {
  private static final LocalDateTime EXAMPLE = LocalDateTime.of(2025, 3, 12, 10, 17, 42);
  private static final int MOST_WINDOWS = 1_000_001;

  void say() {
    WindowGeometry geometry = window.geometry();
    if (geometry instanceof AlignedWindows aligned) {
      sayAligned(aligned);
    } else if (geometry instanceof SessionWindows sessions) {
      saySessions(sessions);
    } else if (geometry instanceof CountedWindows counted) {
      sayCounted(counted);
    } else {
      sayGlobal();
    }
    sayExtras();
    Sentences.sayCosts(out, window.compute(), input());
  }

  private void sayComputesIn(String windows) {
    out.say(
        Topic.DOES,
        "Computes %s %s, in %s."
            .formatted(
                Sentences.list(List.copyOf(window.computed().keySet())),
                Sentences.forEach(step.key()),
                windows));
  }

  private void sayAligned(AlignedWindows aligned) {
    Span period = aligned.every();
    sayComputesIn(
        switch (aligned.type()) {
          case SLIDING ->
              window.sizes().isEmpty()
                  ? "windows of " + aligned.size() + ", one starting every " + period
                  : "windows of %s that end together every %s. A row has the bounds of the longest"
                      .formatted(Sentences.list(List.copyOf(window.sizes().keySet())), period);
          case CUMULATING -> "each " + aligned.size() + " so far, at every " + period;
          default -> "windows of " + aligned.size() + ", one after another";
        });
    ZonedDateTime event = EXAMPLE.atZone(window.zone());
    List<Interval> holders = window.windowsOf(event.toInstant().toEpochMilli(), MOST_WINDOWS);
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

    out.say(
        Topic.FIRES,
        "One row for each %s with events, %s."
            .formatted(
                step.key().isEmpty() ? "window" : "key and window",
                (input().isBatch() ? "" : "every " + period + " of event time, ")
                    + Sentences.once(input(), "the window's end")));
    if (!input().isBatch()) {
      out.say(
          Topic.FIRST,
          "Up to %s after the first event, plus the source's lag; for the example, once time reaches %s.%s"
              .formatted(
                  period,
                  clock(first.getEndMillis()),
                  aligned.type() == WindowType.SLIDING
                      ? " The first windows start before the data does."
                      : ""));
    }
    out.say(
        Topic.STATE,
        "One partial result for each key and each %s of its open windows, however many windows share it."
            .formatted(period));
    Sentences.sayLate(
        out,
        input(),
        "An event is late once the watermark has passed its window's end%s%s."
            .formatted(
                window.lateness().isZero() ? "" : " by " + Span.format(window.lateness()),
                aligned.overlaps()
                    ? ", and partly late while only its later windows are open"
                    : ""));
  }

  private void saySessions(SessionWindows sessions) {
    Duration gap = sessions.gap();
    Duration max = sessions.max();
    sayComputesIn(
        "sessions that end %s after their last event%s"
            .formatted(
                gap == null ? sessions.gapSeconds() + " seconds" : Span.format(gap),
                max == null ? "" : ", or " + Span.format(max) + " after their start"));
    if (gap != null) {
      Duration length = max != null && max.compareTo(gap) < 0 ? max : gap;
      long time = EXAMPLE.atZone(window.zone()).toInstant().toEpochMilli();
      out.say(
          Topic.EXAMPLE,
          "A lone event makes %s. One at that end starts a new session."
              .formatted(bounds(new Interval(time, time + length.toMillis()))));
    }
    out.say(Topic.FIRES, "Once for each session, " + Sentences.once(input(), "its end") + ".");
    if (!input().isBatch()) {
      out.say(Topic.FIRST, "When a key has first been silent for the gap, plus the source's lag.");
    }
    out.say(Topic.STATE, "One partial result for each open session.");
    if (input().isLive() && max == null) {
      out.say(
          Topic.WARNING, "A key that never pauses never ends its session; max puts a limit on it.");
    }
    String lateness =
        window.lateness().isZero() ? "" : "more than " + Span.format(window.lateness()) + " ";
    Sentences.sayLate(
        out, input(), "An event is late if its time is " + lateness + "behind the watermark.");
  }

  private void sayCounted(CountedWindows counted) {
    int size = counted.size();
    long every = counted.every();
    Duration timeout = counted.timeout();
    sayComputesIn("windows of the last " + size + " events");
    out.say(
        Topic.EXAMPLE,
        "A key's events 1 to %d, then %d to %d."
            .formatted(every, Math.max(1, 2 * every - size + 1), 2 * every));
    out.say(
        Topic.FIRES,
        "Once for every %d events of a key%s, %s."
            .formatted(
                every,
                timeout == null
                    ? ""
                    : ", or " + Span.format(timeout) + " after the oldest unreported event",
                Sentences.once(input(), "that moment")));
    if (!input().isBatch()) {
      out.say(Topic.FIRST, "When a key has had " + every + " events, plus the source's lag.");
    }
    out.say(Topic.STATE, "Partial results for each key's last " + size + " events.");
    if (input().isLive() && timeout == null) {
      out.say(
          Topic.WARNING,
          "State grows without bound if keys keep changing, and a quiet key never reports; add a timeout.");
    }
    Sentences.sayLateIfBehind(out, input());
  }

  private void sayGlobal() {
    sayComputesIn("one window that holds everything");
    out.say(Topic.FIRES, "Once for each key, when the input ends.");
    out.say(Topic.STATE, "One partial result for each key.");
    out.say(Topic.LATE, "None: the window takes every event.");
    if (input().isLive() && (!step.key().isEmpty() || !window.compute().keptValues().isEmpty())) {
      out.say(
          Topic.WARNING,
          "State grows without bound, since the window never closes and forgets nothing.");
    }
  }

  private void sayExtras() {
    if (!window.fill().isZero()) {
      out.say(
          Topic.FIRES,
          "Empty windows come too, for %s after a key's last with events."
              .formatted(Span.format(window.fill())));
    }
    if (window.evict() != null) {
      out.say(Topic.DOES, "Only each window's newest events count: " + window.eviction() + ".");
      out.say(Topic.STATE, "Also those newest events themselves.");
    }
    if (input().isBatch()) {
      return;
    }
    WindowOperation.EventsOrTime early = window.early();
    if (early != null) {
      out.say(
          Topic.FIRES,
          "Open windows that changed also come early, after every %s."
              .formatted(
                  early.time() == null
                      ? early.events() + " events"
                      : Span.format(early.time()) + " by the wall clock"));
    }
    if (!window.lateness().isZero()) {
      out.say(
          Topic.FIRES,
          "For "
              + Span.format(window.lateness())
              + " more, each straggler brings a corrected row.");
    }
  }

  private StreamShape input() {
    return step.input();
  }

  private String bounds(Interval interval) {
    return "[" + clock(interval.getStartMillis()) + ", " + clock(interval.getEndMillis()) + ")";
  }

  /** The time of day, and the date only if it is not the example's. */
  private String clock(long millis) {
    LocalDateTime time = LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), window.zone());
    boolean sameDay = time.toLocalDate().equals(EXAMPLE.toLocalDate());
    return time.format(
        sameDay ? DateTimeFormatter.ISO_LOCAL_TIME : DateTimeFormatter.ISO_LOCAL_DATE_TIME);
  }
}
