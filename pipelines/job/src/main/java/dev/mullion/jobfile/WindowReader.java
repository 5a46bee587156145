package dev.mullion.jobfile;

import static dev.mullion.jobfile.StepSettings.checked;
import static dev.mullion.plan.Durations.joda;

import dev.mullion.aggregate.Compute;
import dev.mullion.aggregate.Scope;
import dev.mullion.expr.Expression;
import dev.mullion.expr.Type;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.job.Span;
import dev.mullion.plan.NamedValue;
import dev.mullion.plan.StepKey;
import dev.mullion.plan.StreamShape;
import dev.mullion.plan.WindowGeometry;
import dev.mullion.plan.WindowGeometry.AlignedWindows;
import dev.mullion.plan.WindowGeometry.CountedWindows;
import dev.mullion.plan.WindowGeometry.Global;
import dev.mullion.plan.WindowGeometry.SessionWindows;
import dev.mullion.plan.WindowGeometry.WindowType;
import dev.mullion.plan.WindowOperation;
import dev.mullion.plan.WindowOperation.EventsOrTime;
import dev.mullion.row.Layout;
import dev.mullion.sink.Feed.Panes;
import dev.mullion.transforms.Aggregate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.joda.time.Months;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@code window} and the settings beside it. The library knows which go together; each is
 * validated as it is added to the library's {@link Aggregate}, so that its own line is blamed.
 */
final class WindowReader {
  private static final Pattern ADDITIVE = Pattern.compile("(?i)\\s*(count|sum)\\s*\\([^/]*");
  private static final List<String> KEYS =
      List.of("type", "size", "every", "offset", "gap", "max", "timeout");

  private static final int MOST_SIZES = 32;

  private final StepSettings step;
  private final Settings window;
  private final WindowGeometry geometry;
  private final Map<String, Span> sizes;
  private Aggregate definition;

  static OperationDraft read(StepSettings step) {
    return new WindowReader(step).draft();
  }

  private WindowReader(StepSettings step) {
    this.step = step;
    window = step.own().only(KEYS);
    WindowType type = readType(window.require("type", "fixed"));
    refuseOtherTypesKeys(type);
    sizes = readSizes(type);
    geometry = readGeometry(type);
    definition = checked(step.chosen(), () -> define(geometry)).inZone(step.zone());
    validate(step.chosen());
  }

  private static WindowType readType(Setting type) {
    return switch (type.text()) {
      case "tumbling", "tumble" -> throw type.invalid("is called fixed here; write type: fixed");
      case "hopping", "hop" -> throw type.invalid("is called sliding here; write type: sliding");
      default -> type.oneOf(WindowType.class);
    };
  }

  private void refuseOtherTypesKeys(WindowType type) {
    List<String> own =
        switch (type) {
          case FIXED -> List.of("size", "offset");
          case SLIDING, CUMULATING -> List.of("size", "every", "offset");
          case SESSION -> List.of("gap", "max");
          case COUNT -> List.of("size", "every", "timeout");
          case GLOBAL -> List.of();
        };
    String takes =
        own.isEmpty()
            ? "no settings"
            : String.join(", ", own.subList(0, own.size() - 1)) + " and " + own.get(own.size() - 1);
    for (String key : KEYS.subList(1, KEYS.size())) {
      if (!own.contains(key)) {
        String fix =
            type == WindowType.FIXED && key.equals("every")
                ? "for windows that overlap use type: sliding"
                : "remove it";
        window.refuse(
            key,
            "does not go with type: %s, which takes %s; %s".formatted(type.word(), takes, fix));
      }
    }
  }

  private Map<String, Span> readSizes(WindowType type) {
    Map<String, Span> read = new LinkedHashMap<>();
    Setting list = window.find("size").filter(Setting::isList).orElse(null);
    if (list == null) {
      return read;
    }
    if (type != WindowType.SLIDING) {
      throw list.invalid(
          "lists several sizes, which only sliding windows have, since they must end together; write type: sliding with every, or give one size");
    }
    if (list.list().isEmpty() || list.list().size() > MOST_SIZES) {
      throw list.invalid("must list from 1 to %d sizes, as in [5m, 1h]".formatted(MOST_SIZES));
    }
    Span every = length("every", "1m");
    for (Setting size : list.list()) {
      Span length = length(size);
      if (read.containsValue(length)) {
        throw size.invalid("is listed twice; remove one");
      }
      if ((length.months() > 0) != (every.months() > 0)) {
        throw size.invalid(
            "and every (%s) must both be in months, or neither, since months differ in length; for a rolling month use 30d"
                .formatted(every));
      }
      read.put(size.text().replaceAll("[\\s+]", ""), length);
    }
    return Collections.unmodifiableMap(read);
  }

  private Span longestSize() {
    return sizes.values().stream()
        .max(Comparator.comparingInt(Span::months).thenComparingLong(Span::millis))
        .orElseGet(() -> length("size", "1h"));
  }

  private WindowGeometry readGeometry(WindowType type) {
    return switch (type) {
      case FIXED -> aligned(type, length("size", "1m"), length("size", "1m"));
      case SLIDING -> aligned(type, longestSize(), length("every", "1m"));
      case CUMULATING -> aligned(type, length("size", "1d"), length("every", "1m"));
      case SESSION -> sessions(window.require("gap", "30m"));
      case COUNT -> {
        int size = window.require("size", "100").count();
        yield new CountedWindows(
            size, window.find("every").map(Setting::count).orElse(size), positive("timeout"));
      }
      case GLOBAL -> new Global();
    };
  }

  private WindowGeometry aligned(WindowType type, Span size, Span every) {
    Duration offset = window.find("offset").map(Setting::signedDuration).orElse(Duration.ZERO);
    return new AlignedWindows(type, size, every, offset);
  }

  private WindowGeometry sessions(Setting gap) {
    if (!gap.isMapping()) {
      return new SessionWindows(gap.positiveDuration(), null, positive("max"));
    }
    Setting seconds = gap.settings().only("seconds").require("seconds");
    return new SessionWindows(
        null, step.expression(seconds, Expression::requireNumber), positive("max"));
  }

  private Span length(String key, String example) {
    return length(window.require(key, example));
  }

  private static Span length(Setting setting) {
    return setting.span().months() > 0
        ? setting.span()
        : new Span(0, setting.positiveDuration().toMillis());
  }

  private @Nullable Duration positive(String key) {
    return window.find(key).map(Setting::positiveDuration).orElse(null);
  }

  private Aggregate define(WindowGeometry windows) {
    if (windows instanceof AlignedWindows aligned) {
      if (aligned.type() == WindowType.FIXED) {
        return ofLength(aligned.size(), Aggregate::fixed, Aggregate::fixed);
      }
      Aggregate sized =
          aligned.type() == WindowType.SLIDING
              ? ofLength(aligned.size(), Aggregate::sliding, Aggregate::sliding)
              : ofLength(aligned.size(), Aggregate::cumulating, Aggregate::cumulating);
      return ofLength(aligned.every(), sized::every, sized::every);
    } else if (windows instanceof SessionWindows sessions) {
      return sessions.gap() == null
          ? Aggregate.sessions()
          : Aggregate.sessions(joda(sessions.gap()));
    } else if (windows instanceof CountedWindows counted) {
      Aggregate sized = Aggregate.count(counted.size());
      return window.has("every") ? sized.every(counted.every()) : sized;
    }
    return Aggregate.global();
  }

  private static Aggregate ofLength(
      Span length,
      Function<org.joda.time.Duration, Aggregate> exact,
      Function<Months, Aggregate> calendar) {
    return length.months() > 0
        ? calendar.apply(Months.months(length.months()))
        : exact.apply(org.joda.time.Duration.millis(length.millis()));
  }

  private OperationDraft draft() {
    Settings all = step.all();
    add(window, "offset", Setting::signedDuration, (a, offset) -> a.withOffset(joda(offset)));
    add(window, "max", Setting::positiveDuration, (a, max) -> a.withMaxLength(joda(max)));
    add(window, "timeout", Setting::positiveDuration, (a, wait) -> a.withTimeout(joda(wait)));
    Optional<Duration> fill = add(all, "fill", Setting::duration, (a, it) -> a.withFill(joda(it)));
    Optional<EventsOrTime> evict =
        add(all, "evict", WindowReader::readEvict, WindowReader::evicting);
    Optional<EventsOrTime> early = add(all, "early", WindowReader::readEarly, WindowReader::early);
    Optional<Duration> lateness =
        add(all, "allowed_lateness", Setting::duration, (a, it) -> a.withAllowedLateness(joda(it)));
    boolean discards = all.picks("panes", "accumulating", "discarding");
    Panes panes =
        early.isEmpty() && lateness.isEmpty()
            ? Panes.SINGLE
            : discards ? Panes.DISCARDING : Panes.ACCUMULATING;
    add(all, "panes", any -> panes, (a, it) -> it == Panes.DISCARDING ? a.discardingPanes() : a);
    if (geometry instanceof Global && step.input().isLive() && early.isEmpty()) {
      throw window.error(
          "a global window is final only when the input ends, and this one never does; add early: 10s to see it as it grows");
    }
    if (geometry instanceof AlignedWindows || geometry instanceof SessionWindows) {
      step.requireTimes();
    }

    Map<String, Type> closing = WindowOperation.closingFields(geometry, panes);
    List<String> written = new ArrayList<>(WindowOperation.BOUNDS);
    written.addAll(closing.keySet());
    StepKey key = step.keyBeside(written);
    written.addAll(0, key.names());
    Compute compute = step.compute(Scope.GROUP, key, sizes.isEmpty() ? written : List.of());
    var operation =
        new WindowOperation(
            geometry,
            sizes,
            step.zone(),
            fill.orElse(Duration.ZERO),
            evict.orElse(null),
            early.orElse(null),
            lateness.orElse(Duration.ZERO),
            panes,
            definition,
            compute);
    if (!sizes.isEmpty()) {
      checked(window.require("size"), operation::severalSizes);
      refuseClashes(operation.computed().keySet(), Layout.of(written));
    }

    Map<String, Type> types = NamedValue.typesOf(key.parts());
    WindowOperation.BOUNDS.forEach(bound -> types.put(bound, Type.TIME));
    types.putAll(operation.computed());
    types.putAll(closing);
    var windows =
        new StreamShape.Windows(
            step.name(),
            geometry,
            additiveFields(),
            early.isPresent() && !discards,
            geometry instanceof Global);
    return new OperationDraft(
        operation,
        new StreamShape(key.names(), step.input().timing(), panes, windows, false),
        Fields.exactly(step.name(), types));
  }

  private void refuseClashes(Set<String> computed, Layout written) {
    for (String name : computed) {
      if (written.indexOf(name) != Layout.ABSENT) {
        throw step.all()
            .require("compute")
            .error(
                "with its size, a computed field is named \"%s\", as a key field is; give it another name"
                    .formatted(name));
      }
    }
  }

  private List<String> additiveFields() {
    return step.all().require("compute").settings().entries().values().stream()
        .filter(computed -> ADDITIVE.matcher(computed.text()).matches())
        .map(Setting::name)
        .flatMap(
            name ->
                sizes.isEmpty()
                    ? Stream.of(name)
                    : sizes.keySet().stream().map(size -> name + "_" + size))
        .toList();
  }

  private static EventsOrTime readEvict(Setting setting) {
    Settings evict = setting.settings().only("keep_last", "keep_within");
    if (evict.entries().size() != 1) {
      throw setting.invalid("takes one of keep_last and keep_within, as in {keep_last: 10}");
    }
    return evict.has("keep_last")
        ? new EventsOrTime(evict.require("keep_last").count(), null)
        : new EventsOrTime(0, evict.require("keep_within").duration());
  }

  private static Aggregate evicting(Aggregate windows, EventsOrTime kept) {
    return kept.time() == null
        ? windows.keepingLast(kept.events())
        : windows.keepingWithin(joda(kept.time()));
  }

  private static EventsOrTime readEarly(Setting early) {
    return early.isMapping()
        ? new EventsOrTime(early.settings().only("events").require("events").count(), null)
        : new EventsOrTime(0, early.positiveDuration());
  }

  private static Aggregate early(Aggregate windows, EventsOrTime period) {
    return period.time() == null
        ? windows.withEarlyPanesEvery(period.events())
        : windows.withEarlyPanesEvery(joda(period.time()));
  }

  /** Reads the setting {@code key}, if it is there, and adds it to the definition. */
  private <T> Optional<T> add(
      Settings from,
      String key,
      Function<Setting, T> reader,
      BiFunction<Aggregate, T, Aggregate> adder) {
    return from.find(key)
        .map(
            setting -> {
              T value = reader.apply(setting);
              definition = checked(setting, () -> adder.apply(definition, value));
              validate(setting);
              return value;
            });
  }

  private void validate(Setting blamed) {
    try {
      definition.validate();
    } catch (IllegalArgumentException e) {
      throw blamed.error(
          String.valueOf(e.getMessage()).replace("allowed lateness", "allowed_lateness"));
    }
  }
}
