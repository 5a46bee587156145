package dev.mullion.step;

import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.job.Span;
import dev.mullion.sink.Feed.Panes;
import dev.mullion.step.WindowSettings.WindowType;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The {@link Meaning} of a window's settings. */
record WindowMeaning(StepSettings step, WindowSettings window) {
  private static final Set<WindowType> ON_THE_CLOCK =
      Set.of(WindowType.FIXED, WindowType.SLIDING, WindowType.CUMULATING);

  Meaning meaning() {
    Settings all = step.all();
    ZoneId zone = step.zone().normalized();
    return new Meaning()
        .with("window", geometry())
        .withIf(ON_THE_CLOCK.contains(window.type()) && !zone.equals(ZoneOffset.UTC), "zone", zone)
        .with("fill", length(all, "fill"))
        .with("evict", all.find("evict").map(WindowMeaning::eviction).orElse(null))
        .with("early", all.find("early").map(WindowMeaning::early).orElse(null))
        .with("allowed_lateness", length(all, "allowed_lateness"))
        .withIf(window.panes() == Panes.DISCARDING, "panes", "discarding");
  }

  private Meaning geometry() {
    Settings own = window.window();
    Meaning geometry = new Meaning().with("type", window.type().word());
    if (window.type() == WindowType.COUNT) {
      int size = own.require("size").count();
      int every = own.find("every").map(Setting::count).orElse(size);
      return geometry
          .with("size", size)
          .withIf(every != size, "every", every)
          .with("timeout", length(own, "timeout"));
    }
    return geometry
        .with("size", length(own, "size"))
        .with("every", length(own, "every"))
        .with("offset", length(own, "offset"))
        .with(
            "gap",
            window.gapSeconds() == null
                ? length(own, "gap")
                : new Meaning().with("seconds", window.gapSeconds()))
        .with("max", length(own, "max"));
  }

  private static Meaning eviction(Setting setting) {
    Settings evict = setting.settings();
    return evict.has("keep_last")
        ? new Meaning().with("keep_last", evict.require("keep_last").count())
        : new Meaning().with("keep_within", evict.require("keep_within").span());
  }

  private static Object early(Setting early) {
    return early.isMapping()
        ? new Meaning().with("events", early.settings().require("events").count())
        : early.span();
  }

  /** Null if it is absent or zero, which mean the same. */
  private static @Nullable Span length(Settings from, String key) {
    return from.find(key).map(Setting::span).filter(span -> !span.equals(Span.ZERO)).orElse(null);
  }
}
