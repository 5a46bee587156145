package dev.mullion.source.read;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/** Where a job's readers post how far back in event time their backlogs begin. */
public interface BacklogBoard {
  /** The position of a reader that has no backlog. */
  long NO_BACKLOG = Long.MAX_VALUE;

  /** Nobody waits for a reader that has not got on, or has not been heard from, for this long. */
  long PATIENCE_MILLIS = 10_000;

  /**
   * Posts a reader's position without blocking.
   *
   * @param peers the sources whose readers it waits for
   * @return the lowest position of those readers, but for this one
   */
  CompletableFuture<Long> post(String source, int split, long position, List<String> peers);

  /** A board for readers that share a process. */
  static BacklogBoard inProcess(LongSupplier clock) {
    Positions positions = new Positions();
    return (source, split, position, peers) ->
        completedFuture(positions.post(source, split, position, peers, clock.getAsLong()));
  }

  /**
   * What a board holds, wherever that is. No checkpoint needs it, as each post replaces the last.
   */
  final class Positions {
    private record Posted(long position, long at) {}

    private final Map<String, Map<Integer, Posted>> bySource = new HashMap<>();

    /** As {@link BacklogBoard#post}, when the board's own clock shows {@code now}. */
    public synchronized long post(
        String source, int split, long position, List<String> peers, long now) {
      Map<Integer, Posted> own = bySource.computeIfAbsent(source, none -> new HashMap<>());
      own.remove(split);
      long lowest =
          peers.stream()
              .flatMap(peer -> bySource.getOrDefault(peer, Map.of()).values().stream())
              .filter(posted -> now - posted.at() < PATIENCE_MILLIS)
              .mapToLong(Posted::position)
              .min()
              .orElse(NO_BACKLOG);
      own.put(split, new Posted(position, now));
      return lowest;
    }
  }
}
