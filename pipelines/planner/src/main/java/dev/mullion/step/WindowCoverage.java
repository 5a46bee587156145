package dev.mullion.step;

import dev.mullion.flow.Coverage;
import dev.mullion.flow.Origins;
import dev.mullion.sink.ResultIds;
import java.time.Instant;
import java.util.List;
import org.joda.time.Interval;

/** Which windows of a step are partial, if its input is whole only from the time {@code from}. */
record WindowCoverage(String step, WindowSettings window, long from) {
  Coverage coverage() {
    return switch (window.type()) {
      case FIXED, SLIDING, CUMULATING -> aligned();
      case SESSION -> sessions();
      case COUNT -> counted(from);
      case GLOBAL -> Coverage.partialBefore(Coverage.NEVER);
    };
  }

  /** A row's time is just before its end, and no later window holds a time before {@code from}. */
  private Coverage aligned() {
    List<Interval> holding =
        window
            .aggregate()
            .windowsOf(org.joda.time.Instant.ofEpochMilli(from - 1), Integer.MAX_VALUE);
    return Coverage.partialBefore(holding.get(holding.size() - 1).getEndMillis());
  }

  /**
   * A missed event may have begun any session that starts within a gap of it. Where each event has
   * its own gap, the session's length stands in for the unknown one.
   */
  private Coverage sessions() {
    boolean varies = window.gapSeconds() != null;
    long gap = varies ? 0 : window.window().require("gap").duration().toMillis();
    long longest = window.window().find("max").map(max -> max.duration().toMillis()).orElse(gap);
    long seenFrom = from;
    ResultIds ids = new Origins(List.of()).idsOf(step);
    return new Coverage(
        from + gap + longest,
        (row, time, position) -> {
          ResultIds.Session session = ids.sessionOf(position);
          return session.start() < seenFrom + (varies ? session.end() - session.start() : gap);
        });
  }

  /** Only the row itself tells when a count window began. */
  private static Coverage counted(long from) {
    return new Coverage(
        from,
        (row, time, position) ->
            (row.get(WindowRows.START) instanceof Instant start ? start.toEpochMilli() : time)
                < from);
  }
}
