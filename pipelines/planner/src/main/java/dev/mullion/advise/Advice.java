package dev.mullion.advise;

import static java.util.Locale.ROOT;

import dev.mullion.plan.PlannedSource;
import dev.mullion.row.Key;
import dev.mullion.row.Row;
import dev.mullion.row.Values;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.event.Timing;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;

/** Puts one source's {@link Survey} into words. */
final class Advice {
  private static final int BUSIEST_KEYS = 3;

  /** A recommended lag leaves at most one event in this many behind, stragglers aside. */
  private static final int TOLERATED_ONE_IN = 1_000;

  private final PlannedSource source;
  private final Survey survey;
  private final LagTable table;
  private final ZoneId zone;
  private final Paragraphs out = new Paragraphs();

  Advice(PlannedSource source, Survey survey, ZoneId zone) {
    this.source = source;
    this.survey = survey;
    this.table = survey.table;
    this.zone = zone;
  }

  String text() {
    out.heading(source.name() + ": " + source.source().describe());
    describeEvents();
    if (survey.events > 0) {
      describeOrder();
      describeLags();
      describeClocks();
      describeKeys();
    }
    return out.toString();
  }

  Optional<Duration> recommendedLag() {
    return survey.events == 0
        ? Optional.empty()
        : recommendedRow().stream().mapToObj(row -> Duration.ofMillis(table.lag(row))).findFirst();
  }

  private OptionalInt recommendedRow() {
    long tolerated = survey.events / TOLERATED_ONE_IN + survey.stragglers();
    return isShuffled() ? OptionalInt.empty() : table.firstWithAtMost(tolerated);
  }

  private void describeEvents() {
    if (survey.events == 0) {
      out.say("There are no events to measure.");
    } else {
      out.say(
          "%s%s, from %s to %s.",
          survey.isSample() ? "The first " : "",
          events(survey.events),
          time(survey.earliest),
          time(survey.latest));
    }
    if (survey.firstRejected != null) {
      out.say(
          "Rejected, and left out below: %,d. The first is %s: %s",
          survey.rejected, survey.firstRejected.origin(), survey.firstRejected.message());
    }
  }

  private void describeOrder() {
    out.heading("Order");
    String within = survey.hasPartitions() ? " within its partition" : "";
    if (survey.outOfOrder() == 0) {
      out.say("Every event is in order%s.", within);
      return;
    }
    out.say(
        "Out of order: %s (%s), each older than one that came before it%s.",
        events(survey.outOfOrder()), share(survey.outOfOrder(), survey.events), within);
    out.say(
        "Half of those are behind by at most about %s, 90%% by %s and 99%% by %s. The worst is %s behind.",
        delayAt(0.5), delayAt(0.9), delayAt(0.99), Lags.format(survey.longestDelay));
    if (survey.clocks.ahead.count() > 0 && !isShuffled()) {
      out.say(
          "These figures include the events that only seem old beside a clock that ran ahead. The table does not.");
    }
  }

  private String delayAt(double quantile) {
    // The nearest rank. The sketch rounds its own down, which would understate a few delays.
    double count = survey.delays.getCount();
    double atRank = Math.min(1, (Math.ceil(quantile * count) - 0.5) / (count - 1));
    long estimate = Math.round(survey.delays.getValueAtQuantile(atRank));
    return Lags.approximate(Math.min(estimate, survey.longestDelay));
  }

  private void describeLags() {
    out.heading("Lag");
    List<String> header = new ArrayList<>(List.of("lag = added delay", "behind the watermark"));
    survey.branches.forEach(branch -> header.add("late in " + branch.step()));
    List<List<String>> rows = new ArrayList<>(List.of(header));
    List<String> remarks = new ArrayList<>(List.of(""));
    OptionalInt recommended = recommendedRow();
    Optional<Long> own = source.source().lag().map(Duration::toMillis);
    for (int row = 0; row < table.size(); row++) {
      List<String> marks = new ArrayList<>();
      if (recommended.equals(OptionalInt.of(row))) {
        marks.add("recommended");
      }
      if (own.equals(Optional.of(table.lag(row)))) {
        marks.add("the job's");
      }
      if (row == 0 || !marks.isEmpty() || table.differsFromShorter(row)) {
        rows.add(cells(row));
        remarks.add(marks.isEmpty() ? "" : "<- " + String.join(", ", marks));
      }
    }
    out.table(rows, remarks);
    out.say(
        "Every result waits one lag longer. A step can still use an event that is behind the watermark if its window is open or it allows lateness.");
    if (table.worsens()) {
      out.say(
          "A longer lag can do worse: max_jump grows with it unless it is set, so times further ahead are trusted.");
    }
    if (survey.hasPartitions()) {
      out.say("A run waits for the slowest partition, so it may find fewer late than this.");
    }
    recommend(recommended);
  }

  private List<String> cells(int row) {
    List<String> cells = new ArrayList<>();
    cells.add(Lags.format(table.lag(row)));
    cells.add(countAndShare(table.behind(row), survey.events));
    for (int branch = 0; branch < survey.branches.size(); branch++) {
      cells.add(countAndShare(table.late(branch, row), survey.keys.get(branch).total()));
    }
    return cells;
  }

  private void recommend(OptionalInt recommended) {
    out.heading("Recommended");
    boolean batch = source.source().timing().kind() == Timing.Kind.BATCH;
    if (recommended.isEmpty()) {
      out.say(
          "No lag: the disorder spans most of the data, so a stream would hold nearly every result until its end. %s",
          batch
              ? "Go on reading it as a batch, in which order does not matter."
              : "Sort it by time, or read it from a file without replay: true, where order does not matter.");
      return;
    }
    int row = recommended.getAsInt();
    out.say("lag: %s", Lags.format(table.lag(row)));
    if (table.behind(row) == 0) {
      out.say("No event here would be late. Data yet to come may need more.");
    } else {
      out.say(
          "It is the shortest that leaves at most 1 event in %,d behind the watermark%s.%s",
          TOLERATED_ONE_IN,
          survey.stragglers() > 0 ? ", besides those listed below as far behind" : "",
          table.firstWithAtMost(0).stream()
              .mapToObj(none -> " To leave none, use " + Lags.format(table.lag(none)) + ".")
              .collect(Collectors.joining()));
    }
    if (batch) {
      out.say(
          "The job reads this source as a batch, where nothing is late. A lag matters only with replay: true, or when such data arrives live.");
    }
  }

  /** Whether a lag of a third of the data's whole span would leave a fifth of it behind. */
  private boolean isShuffled() {
    long third = (survey.latest - survey.earliest) / 3;
    int row = 0;
    while (row + 1 < table.size() && table.lag(row + 1) <= third) {
      row++;
    }
    return table.behind(row) > survey.events / 5;
  }

  private void describeClocks() {
    out.heading("Clocks");
    Clocks clocks = survey.clocks;

    boolean any = false;
    if (!isShuffled()) {
      any |=
          list(
              clocks.ahead,
              "ahead",
              "Far ahead of their neighbours",
              "Such times are counted, but do not move the watermark.");
      any |=
          survey.stragglers() > 0
              && list(
                  clocks.behind,
                  "behind",
                  "Far behind their neighbours",
                  "That is a slow clock, or a sender that was offline.");
    }
    any |=
        list(
            clocks.future, "from now", "In the future", "Check the source's zone and time format.");
    if (!any) {
      out.say(isShuffled() ? "In data this disordered, no clock stands out." : "None looks wrong.");
    }
  }

  private boolean list(Clocks.Suspects suspects, String direction, String fault, String remark) {
    if (suspects.count() > 0) {
      out.say("%s: %s. %s", fault, events(suspects.count()), remark);
      for (Clocks.Suspect suspect : suspects.worst()) {
        Event<Row> event = suspect.event();
        Position at = event.position();
        out.item(
            "%s%s: %s, %s %s"
                .formatted(
                    source.source().origins().describe((int) at.partition(), at.offset()),
                    keyOf(event),
                    time(event.time()),
                    Lags.approximate(suspect.offBy()),
                    direction));
      }
    }
    return suspects.count() > 0;
  }

  /** The key that a step gives the row, which is likely to tell whose clock it is. */
  private String keyOf(Event<Row> event) {
    return survey.branches.stream()
        .flatMap(branch -> branch.arriving().apply(event).stream().map(branch.key()::keyOf))
        .filter(key -> key.size() > 0)
        .findFirst()
        .map(key -> " (" + name(key) + ")")
        .orElse("");
  }

  private void describeKeys() {
    boolean first = true;
    for (int i = 0; i < survey.branches.size(); i++) {
      Branch branch = survey.branches.get(i);
      KeyCounts keys = survey.keys.get(i);
      if (branch.key().names().isEmpty() || keys.total() == 0) {
        continue;
      }
      if (first) {
        out.heading("Keys");
        first = false;
      }
      List<Map.Entry<Key, Long>> busiest = keys.busiest(BUSIEST_KEYS);
      boolean hot = busiest.stream().anyMatch(entry -> keys.isHot(entry.getValue()));
      out.say(
          "%s, by %s: %s%,d distinct. %s",
          branch.step(),
          String.join(", ", branch.key().names()),
          keys.overflowed() ? "over " : "",
          keys.distinct(),
          hot
              ? "A hot key's state stays on one worker, which limits what more workers can gain."
              : "None is hot.");
      for (Map.Entry<Key, Long> entry : busiest) {
        if (keys.isHot(entry.getValue()) || !keys.overflowed()) {
          out.item(
              "%s: %s%s"
                  .formatted(
                      name(entry.getKey()),
                      share(entry.getValue(), keys.total()),
                      keys.isHot(entry.getValue()) ? ", hot" : ""));
        }
      }
    }
  }

  /** In quotes and cut short, so that a key cannot pass for advice or steer the terminal. */
  private static String name(Key key) {
    return key.texts().stream().map(Values::describe).collect(Collectors.joining(", "));
  }

  private String time(long millis) {
    return Values.text(Instant.ofEpochMilli(millis), zone);
  }

  private static String events(long count) {
    return String.format(ROOT, "%,d event%s", count, count == 1 ? "" : "s");
  }

  private static String countAndShare(long part, long all) {
    return String.format(ROOT, "%,d %7s", part, share(part, all));
  }

  private static String share(long part, long all) {
    double percent = part == 0 ? 0 : 100.0 * (double) part / (double) all;
    return part > 0 && percent < 0.005 ? "<0.01%" : String.format(ROOT, "%.2f%%", percent);
  }
}
