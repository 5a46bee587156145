package dev.mullion.cluster.audit;

import static java.time.Instant.ofEpochMilli;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Function;

/** The windows of campaign-job.yaml and the steps after them, by grouping whole lists. */
final class WindowOracle {
  private static final String BOUNDS = "user window_start window_end";

  private WindowOracle() {}

  private record Window(String user, Span span, List<Event> events) {
    long spent() {
      return events.stream().mapToLong(event -> Objects.requireNonNull(event.price())).sum();
    }
  }

  static List<Span> fixedSpans(Event event) {
    return Span.sliding(event.time(), 4_000, 4_000);
  }

  static List<Span> slidingSpans(Event event) {
    return Span.sliding(event.time(), 6_000, 2_000);
  }

  static List<Span> cumulatingSpans(Event event) {
    return Span.cumulating(event.time(), 12_000, 3_000);
  }

  static Expected fixed(Taken taken) {
    Expected rows = new Expected(BOUNDS, "ids spent");
    for (Window window : windows(taken, WindowOracle::fixedSpans)) {
      add(rows, window, ids(window.events()), window.spent());
    }
    return rows;
  }

  /** The three users who spent most in each fixed window. */
  static Expected leaders(Taken taken) {
    Expected rows = new Expected(BOUNDS, "rank spent");
    Map<Span, List<Window>> rivals =
        windows(taken, WindowOracle::fixedSpans).stream()
            .sorted(Comparator.comparingLong(Window::spent).reversed().thenComparing(Window::user))
            .collect(groupingBy(Window::span, LinkedHashMap::new, toList()));
    for (List<Window> ranking : rivals.values()) {
      for (int i = 0; i < Math.min(3, ranking.size()); i++) {
        add(rows, ranking.get(i), i + 1, ranking.get(i).spent());
      }
    }
    return rows;
  }

  /** Five fixed windows make one of these, so it has the sum over their events. */
  static Expected rolled(Taken taken) {
    Expected rows = new Expected(BOUNDS, "windows spent");
    for (Window window : windows(taken, event -> Span.sliding(event.time(), 20_000, 20_000))) {
      long parts = window.events().stream().map(WindowOracle::fixedSpans).distinct().count();
      add(rows, window, parts, window.spent());
    }
    return rows;
  }

  /** Its key is a sum, so a crash may move a row to another key. */
  static Expected alike(Taken taken) {
    Expected rows = new Expected(BOUNDS, "spent n_10s");
    List<Window> all = windows(taken, WindowOracle::fixedSpans);
    Map<List<Long>, Long> counts =
        all.stream()
            .collect(groupingBy(it -> List.of(it.span().end(), it.spent() % 2), counting()));
    for (Window window : all) {
      long alike = 0;
      for (long before = 0; before < 10_000; before += 4_000) {
        alike += counts.getOrDefault(List.of(window.span().end() - before, window.spent() % 2), 0L);
      }
      add(rows, window, window.spent(), alike);
    }
    return rows;
  }

  /** The sum of the ids changes with each event that is lost or doubled. */
  static Expected overlapping(Taken taken, Function<Event, List<Span>> spans) {
    Expected rows = new Expected(BOUNDS, "n id_sum");
    for (Window window : windows(taken, spans)) {
      add(rows, window, window.events().size(), idSum(window.events()));
    }
    return rows;
  }

  static Expected global(Taken taken) {
    Expected rows = new Expected("user", "n id_sum");
    taken.byUser().forEach(all -> rows.add(all.get(0).user(), all.size(), idSum(all)));
    return rows;
  }

  static Expected sessions(Taken taken) {
    Expected rows = new Expected(BOUNDS, "ids");
    for (List<Event> run : runsBetweenSilences(taken, 1_000)) {
      Span span = new Span(run.get(0).time(), last(run).time() + 1_000);
      add(rows, new Window(run.get(0).user(), span, run), ids(run));
    }
    return rows;
  }

  static Expected counted(Taken taken) {
    Expected rows = new Expected("opening", "window_start window_end complete ids");
    for (List<Event> run :
        runs(
            taken,
            (sofar, next) -> sofar.size() < 5 && next.time() < sofar.get(0).time() + 3_000)) {
      rows.add(
          run.get(0).id(),
          ofEpochMilli(run.get(0).time()),
          ofEpochMilli(last(run).time()),
          run.size() == 5,
          ids(run));
    }
    return rows;
  }

  /** Each user's events, cut at every pause of {@code silence} or longer. */
  static List<List<Event>> runsBetweenSilences(Taken taken, long silence) {
    return runs(taken, (sofar, next) -> next.time() < last(sofar).time() + silence);
  }

  static Event last(List<Event> events) {
    return events.get(events.size() - 1);
  }

  static List<Long> ids(List<Event> events) {
    return events.stream().map(Event::id).toList();
  }

  static long idSum(List<Event> events) {
    return events.stream().mapToLong(Event::id).sum();
  }

  private static List<List<Event>> runs(Taken taken, BiPredicate<List<Event>, Event> goesOn) {
    List<List<Event>> runs = new ArrayList<>();
    for (List<Event> events : taken.byUser()) {
      List<Event> run = new ArrayList<>();
      for (Event event : events) {
        if (!run.isEmpty() && !goesOn.test(run, event)) {
          runs.add(run);
          run = new ArrayList<>();
        }
        run.add(event);
      }
      runs.add(run);
    }
    return runs;
  }

  private static List<Window> windows(Taken taken, Function<Event, List<Span>> spans) {
    List<Window> windows = new ArrayList<>();
    for (List<Event> events : taken.byUser()) {
      Map<Span, List<Event>> held = new LinkedHashMap<>();
      for (Event event : events) {
        for (Span span : spans.apply(event)) {
          if (taken.isIn(span, event)) {
            held.computeIfAbsent(span, unused -> new ArrayList<>()).add(event);
          }
        }
      }
      held.forEach((span, some) -> windows.add(new Window(events.get(0).user(), span, some)));
    }
    return windows;
  }

  private static void add(Expected rows, Window window, Object... content) {
    List<Object> values = new ArrayList<>();
    values.add(window.user());
    values.add(ofEpochMilli(window.span().start()));
    values.add(ofEpochMilli(window.span().end()));
    values.addAll(List.of(content));
    rows.add(values.toArray());
  }
}
