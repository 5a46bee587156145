package dev.mullion.advise;

import dev.mullion.row.Row;
import dev.mullion.time.Disorder;
import dev.mullion.time.Upcoming;
import dev.mullion.transforms.event.Event;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;

/** Finds the events whose times suggest a wrong clock. */
final class Clocks {
  private static final int EXAMPLES = 3;

  /**
   * A jump is a wrong clock if this many of its {@link #FOLLOWERS} are far older, or if the stream
   * later falls back to where it was.
   */
  private static final int WITNESSES = 3;

  private static final int FOLLOWERS = 10;

  /** An event, and by how many milliseconds it was off. */
  record Suspect(Event<Row> event, long offBy) {}

  /** Events with one fault: how many, and the worst few. */
  static final class Suspects {
    private final List<Suspect> worst = new ArrayList<>();
    private long count;

    private void add(Suspect suspect) {
      count++;
      if (worst.size() < EXAMPLES || suspect.offBy > worst.get(EXAMPLES - 1).offBy) {
        worst.add(suspect);
        worst.sort(Comparator.comparingLong(Suspect::offBy).reversed());
        worst.subList(Math.min(EXAMPLES, worst.size()), worst.size()).clear();
      }
    }

    long count() {
      return count;
    }

    List<Suspect> worst() {
      return worst;
    }
  }

  /** Not trusted, and over {@code max_jump} ahead of the events after them too. */
  final Suspects ahead = new Suspects();

  /** Over {@code max_jump} behind the trusted time. See {@link Survey#stragglers}. */
  final Suspects behind = new Suspects();

  /** Over {@code max_jump} ahead of the wall clock. */
  final Suspects future = new Suspects();

  private final long maxJump;
  private final long now;

  Clocks(long maxJump, long now) {
    this.maxJump = maxJump;
    this.now = now;
  }

  /**
   * Takes an event, the highest trusted time before it, and the times after it in its partition.
   */
  void observe(Event<Row> event, long trusted, Upcoming next) {
    long time = event.time();
    if (time - now > maxJump) {
      future.add(new Suspect(event, time - now));
    }
    if (trusted == Event.MIN_TIME || time - trusted > maxJump) {
      witness(time, trusted, next).ifPresent(older -> ahead.add(new Suspect(event, time - older)));
    } else if (trusted - time > maxJump) {
      behind.add(new Suspect(event, trusted - time));
    }
  }

  /**
   * A later event's time that shows an untrusted one to be wrong. After a pause, or in a sparse
   * stream, the next events follow a jump, and there is none.
   */
  private OptionalLong witness(long time, long trusted, Upcoming next) {
    int near = 0;
    int inARow = 0;
    for (int i = 0; i < next.visible(); i++) {
      long later = next.get(i);
      boolean farOlder = time - later > maxJump;
      near += farOlder && i < FOLLOWERS ? 1 : 0;
      inARow = farOlder && trusted - later <= maxJump ? inARow + 1 : 0;
      boolean endsThere = inARow >= WITNESSES && i == next.visible() - 1;
      if (near == WITNESSES || inARow == Disorder.EVENTS_TO_AGREE || endsThere) {
        return OptionalLong.of(later);
      }
    }
    return OptionalLong.empty();
  }
}
