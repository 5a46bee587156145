package dev.mullion.source.sequence;

import dev.mullion.source.SourceContext;
import dev.mullion.source.read.RecordBatch;
import dev.mullion.source.read.SplitReader;
import dev.mullion.source.sequence.Prefetcher.Fetched;
import dev.mullion.time.Upcoming;
import dev.mullion.transforms.event.Timing;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a sequence as a stream, in order. In a replay, a batch that has a jump in time waits until
 * the events after it have been read. A checkpoint holds none of what waits, since its place is
 * that of the last batch given.
 */
final class SequenceReader implements SplitReader {
  /** A pipe's next line may be hours away, so there a batch waits no longer than this. */
  private static final long PIPE_WAIT_NANOS = Duration.ofSeconds(2).toNanos();

  /** What a pipe has ready is read for this long, however long the batch has waited. */
  private static final long PIPE_DRAIN_NANOS = Duration.ofMillis(200).toNanos();

  /** Bounds the memory when what follows a jump is rejected records, and no events. */
  private static final int MOST_REJECTED = 100_000;

  /** A sequence has one order, and so one split. */
  record Input(Sequence sequence, SourceContext source, ReadMode reading, boolean fingerprinted)
      implements SplitReader.Opener {
    @Override
    public int splits(int wanted) {
      return 1;
    }

    @Override
    public SplitReader open(int split, int splits, @Nullable String saved) {
      return new SequenceReader(
          this, saved == null ? SavedSequence.START : SavedSequence.parse(saved));
    }
  }

  private record Waiting(RecordBatch batch, Bookmark after, long since) {}

  private final SavedSequence start;
  private final Sequence sequence;
  private final boolean isPipe;
  private final boolean isReplay;
  private final Prefetcher input;
  private final Stamper stamper;
  private final Deque<Waiting> waiting = new ArrayDeque<>();
  private int waitingEvents;
  private int waitingRejected;
  private boolean hasFetchedAll;
  private Bookmark place;
  private long eventsGiven;
  private boolean paused;

  private SequenceReader(Input settings, SavedSequence start) {
    this.start = start;
    this.place = start.place();
    this.sequence = start.restore(settings.sequence());
    this.isPipe = sequence.size() == 0;
    this.isReplay = settings.reading().kind() == Timing.Kind.REPLAY;
    this.stamper = new Stamper(settings.reading(), start.watermark());
    this.input =
        new Prefetcher(
            sequence, settings.source(), settings.fingerprinted() && !start.plainIds(), start);
  }

  @Override
  public @Nullable RecordBatch next() {
    if (paused || (waiting.isEmpty() && !fetch())) {
      return null;
    }
    Waiting first = waiting.getFirst();
    RecordBatch batch = first.batch();
    if (stamper.needsMore(batch.events()) && !fetchPast(first)) {
      return null;
    }
    waiting.removeFirst();
    waitingEvents -= batch.events().size();
    waitingRejected -= batch.rejected().size();
    place = first.after();
    eventsGiven += batch.events().size();
    LongStream following =
        waiting.stream().flatMapToLong(each -> Stamper.timesOf(each.batch().events()));
    return batch.isEmpty()
        ? null
        : new RecordBatch(stamper.stamp(batch.events(), following), batch.rejected());
  }

  /** Fetches what is ready after {@code first}, and says whether that batch can now be judged. */
  private boolean fetchPast(Waiting first) {
    long began = System.nanoTime();
    boolean more = true;
    while (more && !hasEnoughAfter(first)) {
      more = fetch() && !(isPipe && System.nanoTime() - began > PIPE_DRAIN_NANOS);
    }
    return hasEnoughAfter(first) || (isPipe && System.nanoTime() - first.since() > PIPE_WAIT_NANOS);
  }

  private boolean hasEnoughAfter(Waiting first) {
    return waitingEvents - first.batch().events().size() >= Upcoming.NEEDED
        || waitingRejected >= MOST_REJECTED
        || hasFetchedAll;
  }

  private boolean fetch() {
    Fetched fetched = hasFetchedAll ? null : input.poll();
    if (fetched == null) {
      return false;
    }
    waiting.addLast(new Waiting(fetched.batch(), fetched.after(), System.nanoTime()));
    waitingEvents += fetched.batch().events().size();
    waitingRejected += fetched.batch().rejected().size();
    hasFetchedAll = fetched.batch().isEmpty();
    return true;
  }

  @Override
  public long watermark() {
    return place.equals(Bookmark.END) ? ENDED : stamper.watermark();
  }

  @Override
  public List<Unread> backlog() {
    return isReplay && !isPipe
        ? List.of(new Unread(0, stamper.watermark(), eventsGiven))
        : List.of();
  }

  @Override
  public void pause(Set<Integer> parts) {
    paused = !parts.isEmpty();
  }

  @Override
  public String save() {
    return new SavedSequence(
            place,
            stamper.state(),
            SavedSequence.stateOf(sequence),
            place.equals(start.place()) ? start.formerPart() : null,
            start.plainIds())
        .toJson();
  }

  @Override
  public void close() {
    input.close();
  }
}
