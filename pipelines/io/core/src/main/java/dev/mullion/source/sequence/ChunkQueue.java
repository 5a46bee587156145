package dev.mullion.source.sequence;

import dev.mullion.row.Row;
import dev.mullion.source.read.RecordBatch;
import dev.mullion.time.Upcoming;
import dev.mullion.transforms.event.Event;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A sequence's chunks, of which one that has a jump in time waits until the events after it have
 * been read. A checkpoint holds none of what waits, since its mark is that of the last chunk given.
 */
final class ChunkQueue {
  /** A pipe's next line may be hours away, so there a chunk waits no longer than this. */
  private static final long PIPE_WAIT_NANOS = Duration.ofSeconds(2).toNanos();

  /** What a pipe has ready is read for this long, however long the chunk has waited. */
  private static final long PIPE_DRAIN_NANOS = Duration.ofMillis(200).toNanos();

  /** Bounds the memory when what follows a jump is rejected records, and no events. */
  private static final int MOST_REJECTED = 100_000;

  private record Waiting(RecordBatch chunk, Mark after, long since) {}

  private final ReadAhead input;
  private final boolean isPipe;
  private final Deque<Waiting> waiting = new ArrayDeque<>();
  private int events;
  private int rejected;
  private Mark mark;

  ChunkQueue(ReadAhead input, boolean isPipe) {
    this.input = input;
    this.isPipe = isPipe;
    this.mark = input.mark();
  }

  /** As {@link ReadAhead#poll}, but a chunk whose events {@code needMore} waits for them. */
  Optional<RecordBatch> poll(Predicate<List<Event<Row>>> needMore) {
    long began = System.nanoTime();
    if (waiting.isEmpty() && !readOne()) {
      return Optional.empty();
    }
    Waiting first = waiting.getFirst();
    if (needMore.test(first.chunk().events())) {
      boolean more = true;
      while (more && !hasEnoughAfter(first)) {
        more = readOne() && !(isPipe && System.nanoTime() - began > PIPE_DRAIN_NANOS);
      }
      boolean overdue = isPipe && System.nanoTime() - first.since() > PIPE_WAIT_NANOS;
      if (!hasEnoughAfter(first) && !overdue) {
        return Optional.empty();
      }
    }
    waiting.removeFirst();
    events -= first.chunk().events().size();
    rejected -= first.chunk().rejected().size();
    mark = first.after();
    return Optional.of(first.chunk());
  }

  /** The events after the last chunk that {@link #poll} gave, as far as they have been read. */
  Stream<Event<Row>> following() {
    return waiting.stream().flatMap(each -> each.chunk().events().stream());
  }

  /** The place after the last chunk that {@link #poll} gave. */
  Mark mark() {
    return mark;
  }

  boolean hasMore() {
    return input.hasMore() || (input.mark().equals(Mark.END) && !waiting.isEmpty());
  }

  void abandon() {
    input.abandon();
  }

  private boolean hasEnoughAfter(Waiting first) {
    return events - first.chunk().events().size() >= Upcoming.NEEDED
        || rejected >= MOST_REJECTED
        || input.mark().equals(Mark.END);
  }

  private boolean readOne() {
    RecordBatch chunk = input.poll().orElse(null);
    if (chunk != null) {
      waiting.addLast(new Waiting(chunk, input.mark(), System.nanoTime()));
      events += chunk.events().size();
      rejected += chunk.rejected().size();
    }
    return chunk != null;
  }
}
