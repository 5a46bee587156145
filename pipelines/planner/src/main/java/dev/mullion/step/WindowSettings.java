package dev.mullion.step;

import static dev.mullion.step.StepSettings.checked;
import static dev.mullion.step.StepSettings.joda;

import dev.mullion.expr.Expression;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.job.Span;
import dev.mullion.sink.Feed.Panes;
import dev.mullion.transforms.Aggregate;
import dev.mullion.transforms.event.Timing;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.joda.time.Months;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@code window} and the settings beside it into the library's {@link Aggregate}. The library
 * knows which go together; each is validated as it is added, so that its own line is blamed.
 */
final class WindowSettings {
  /** The values of {@code type}, each with its settings. */
  enum WindowType {
    FIXED("size", "offset"),
    SLIDING("size", "every", "offset"),
    CUMULATING("size", "every", "offset"),
    SESSION("gap", "max"),
    COUNT("size", "every", "timeout"),
    GLOBAL;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> settings;

    WindowType(String... settings) {
      this.settings = List.of(settings);
    }

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private static final List<String> KEYS =
      List.of("type", "size", "every", "offset", "gap", "max", "timeout");

  private final StepSettings step;
  private final Settings window;
  private final WindowType type;
  private final @Nullable Expression gapSeconds;
  private final long latenessMillis;
  private Aggregate aggregate;

  WindowSettings(StepSettings step) {
    this.step = step;
    window = step.own().only(KEYS);
    type = readType(window.require("type", "fixed"));
    for (String key : KEYS.subList(1, KEYS.size())) {
      if (!type.settings.contains(key)) {
        String takes = type.settings.isEmpty() ? "no settings" : Words.list(type.settings);
        String fix =
            type == WindowType.FIXED && key.equals("every")
                ? "for windows that overlap use type: sliding"
                : "remove it";
        window.refuse(
            key,
            "does not go with type: %s, which takes %s; %s".formatted(type.word(), takes, fix));
      }
    }
    gapSeconds =
        window
            .find("gap")
            .filter(Setting::isMapping)
            .map(
                gap ->
                    step.expression(
                        gap.settings().only("seconds").require("seconds"),
                        Expression::requireNumber))
            .orElse(null);
    aggregate = checked(step.chosen(), this::geometry).inZone(step.zone());
    validate(step.chosen());

    add(window, "offset", (a, s) -> a.withOffset(joda(s.signedDuration())));
    add(window, "max", (a, s) -> a.withMaxLength(joda(s.positiveDuration())));
    add(window, "timeout", (a, s) -> a.withTimeout(joda(s.positiveDuration())));
    add(step.all(), "fill", (a, s) -> a.withFill(joda(s.duration())));
    add(step.all(), "evict", WindowSettings::evicting);
    add(step.all(), "early", WindowSettings::early);
    add(step.all(), "allowed_lateness", (a, s) -> a.withAllowedLateness(joda(s.duration())));
    add(step.all(), "panes", (a, s) -> panes() == Panes.DISCARDING ? a.discardingPanes() : a);
    refuseNeverFiring();
    latenessMillis =
        step.all().find("allowed_lateness").map(s -> s.duration().toMillis()).orElse(0L);
  }

  private static WindowType readType(Setting type) {
    return switch (type.text()) {
      case "tumbling", "tumble" -> throw type.invalid("is called fixed here; write type: fixed");
      case "hopping", "hop" -> throw type.invalid("is called sliding here; write type: sliding");
      default -> type.oneOf(WindowType.class);
    };
  }

  private Aggregate geometry() {
    return switch (type) {
      case FIXED -> length("size", "1m", Aggregate::fixed, Aggregate::fixed);
      case SLIDING -> stepped(length("size", "1h", Aggregate::sliding, Aggregate::sliding));
      case CUMULATING ->
          stepped(length("size", "1d", Aggregate::cumulating, Aggregate::cumulating));
      case SESSION ->
          gapSeconds != null
              ? Aggregate.sessions()
              : Aggregate.sessions(joda(window.require("gap", "30m").positiveDuration()));
      case COUNT -> {
        Aggregate sized = Aggregate.count(window.require("size", "100").count());
        yield window.find("every").map(every -> sized.every(every.count())).orElse(sized);
      }
      case GLOBAL -> Aggregate.global();
    };
  }

  private Aggregate stepped(Aggregate sized) {
    return length("every", "1m", sized::every, sized::every);
  }

  private Aggregate length(
      String key,
      String example,
      Function<Duration, Aggregate> exact,
      Function<Months, Aggregate> calendar) {
    Setting setting = window.require(key, example);
    Span span = setting.span();
    return span.months() > 0
        ? calendar.apply(Months.months(span.months()))
        : exact.apply(joda(setting.positiveDuration()));
  }

  private static Aggregate evicting(Aggregate aggregate, Setting setting) {
    Settings evict = setting.settings().only("keep_last", "keep_within");
    if (evict.entries().size() != 1) {
      throw setting.invalid("takes one of keep_last and keep_within, as in {keep_last: 10}");
    }
    return evict.has("keep_last")
        ? aggregate.keepingLast(evict.require("keep_last").count())
        : aggregate.keepingWithin(joda(evict.require("keep_within").duration()));
  }

  private static Aggregate early(Aggregate aggregate, Setting early) {
    return early.isMapping()
        ? aggregate.withEarlyPanesEvery(early.settings().only("events").require("events").count())
        : aggregate.withEarlyPanesEvery(joda(early.positiveDuration()));
  }

  private void add(Settings from, String key, BiFunction<Aggregate, Setting, Aggregate> adder) {
    Setting setting = from.find(key).orElse(null);
    if (setting != null) {
      aggregate = checked(setting, () -> adder.apply(aggregate, setting));
      validate(setting);
    }
  }

  private void validate(Setting blamed) {
    try {
      aggregate.validate();
    } catch (IllegalArgumentException e) {
      throw blamed.error(
          String.valueOf(e.getMessage()).replace("allowed lateness", "allowed_lateness"));
    }
  }

  private void refuseNeverFiring() {
    if (type == WindowType.GLOBAL
        && step.input().timing().kind() == Timing.Kind.LIVE
        && !step.all().has("early")) {
      throw window.error(
          "a global window is final only when the input ends, and this one never does; add early: 10s to see it as it grows");
    }
  }

  /** The lowest watermark at which some window no longer takes an event at {@code time}. */
  long lateFrom(long time) {
    return switch (type) {
      case GLOBAL -> Long.MAX_VALUE;
      case SESSION, COUNT -> time + 1 + latenessMillis;
      case FIXED, SLIDING, CUMULATING ->
          aggregate.windowsOf(Instant.ofEpochMilli(time), 1).get(0).getEndMillis() + latenessMillis;
    };
  }

  WindowType type() {
    return type;
  }

  Settings window() {
    return window;
  }

  Aggregate aggregate() {
    return aggregate;
  }

  /** The expression of a session gap that varies by event. */
  @Nullable Expression gapSeconds() {
    return gapSeconds;
  }

  Panes panes() {
    boolean discarding = step.all().picks("panes", "accumulating", "discarding");
    if (step.all().has("early") || step.all().has("allowed_lateness")) {
      return discarding ? Panes.DISCARDING : Panes.ACCUMULATING;
    }
    return Panes.SINGLE;
  }

  /** Whether empty windows come out. */
  boolean fills() {
    return step.all().find("fill").filter(fill -> !fill.duration().isZero()).isPresent();
  }

  /** Whether an event counts in more than one window. */
  boolean overlaps() {
    return switch (type) {
      case SLIDING, CUMULATING ->
          !window.require("every").span().equals(window.require("size").span());
      case COUNT ->
          window
              .find("every")
              .filter(every -> every.count() < window.require("size").count())
              .isPresent();
      case FIXED, SESSION, GLOBAL -> false;
    };
  }
}
