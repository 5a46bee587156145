package dev.mullion.source.read;

import static dev.mullion.source.read.BacklogBoard.NO_BACKLOG;
import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import org.apache.beam.sdk.options.PipelineOptions;
import org.jspecify.annotations.Nullable;

/**
 * Pauses the parts of a backlog that are far ahead of the slowest, be that in this reader, in
 * another of its source, or in a source that it meets in a step.
 *
 * <p>Only a part with records to read waits or is waited for, and the slowest of those never waits.
 * So an idle, empty or ended part stalls nobody, though it may hold the watermark, and a job that
 * is caught up posts nothing. A paused part keeps its watermark, so no event is late by it.
 */
final class AlignedReader implements SplitReader {
  /** How many events a reader may be ahead, shared among the parts that have a backlog. */
  static final long EVENTS_AHEAD = 100_000;

  /** More than one read gives, so that level parts do not take turns at waiting. */
  private static final long LEAST_EVENTS_AHEAD = 5_000;

  private static final long LEAST_MILLIS_BETWEEN_POSTS = 25;

  private final SplitReader reader;
  private final LongFunction<CompletableFuture<Long>> board;
  private final LongSupplier clock;
  private final long millisBetweenPosts;
  private Map<Integer, Lead> leads = Map.of();
  private Set<Integer> paused = Set.of();
  private @Nullable CompletableFuture<Long> answer;
  private long posted = NO_BACKLOG;
  private long postedAt;
  private long others = NO_BACKLOG;

  /** The {@code board} takes this reader's position, and gives that of the slowest other. */
  AlignedReader(
      SplitReader reader,
      int splits,
      LongFunction<CompletableFuture<Long>> board,
      LongSupplier clock) {
    this.reader = reader;
    this.board = board;
    this.clock = clock;
    // However many readers a source has, its board gets at most a thousand posts a second.
    this.millisBetweenPosts = Math.max(LEAST_MILLIS_BETWEEN_POSTS, splits);
  }

  static SplitReader around(
      SplitReader reader, String source, int split, int splits, PipelineOptions options) {
    AlignmentOptions alignment = options.as(AlignmentOptions.class);
    if (!alignment.getAlignBacklogs()) {
      return reader;
    }
    Map<String, List<String>> meeting = alignment.getMeetingSources();
    List<String> peers =
        meeting == null ? List.of(source) : meeting.getOrDefault(source, List.of(source));
    BacklogBoard board = alignment.getBacklogBoard();
    return new AlignedReader(
        reader,
        splits,
        position -> board.post(source, split, position, peers),
        System::currentTimeMillis);
  }

  @Override
  public @Nullable RecordBatch next() {
    List<Unread> backlog = reader.backlog();
    if (!backlog.isEmpty() || !leads.isEmpty() || posted != NO_BACKLOG) {
      align(backlog, clock.getAsLong());
    }
    RecordBatch batch = reader.next();
    if (posted != NO_BACKLOG && reader.watermark() == ENDED) {
      // Nobody calls a reader that has ended, so its last word cannot wait for its turn.
      post(NO_BACKLOG, clock.getAsLong());
    }
    return batch;
  }

  private void align(List<Unread> backlog, long now) {
    Map<Integer, Lead> current = new HashMap<>();
    long own = NO_BACKLOG;
    for (Unread part : backlog) {
      Lead known = leads.get(part.number());
      Lead lead = known == null ? new Lead(part, now) : known;
      current.put(part.number(), lead);
      if (lead.isUnderWay(part, now)) {
        own = Math.min(own, part.watermark());
      }
    }
    leads = current;
    long slowest = Math.min(own, exchange(own, now));
    Set<Integer> waiting = new HashSet<>();
    for (Unread part : backlog) {
      long allowed = Math.max(LEAST_EVENTS_AHEAD, EVENTS_AHEAD / backlog.size());
      if (requireNonNull(leads.get(part.number())).mustWait(part, slowest, allowed, now)) {
        waiting.add(part.number());
      }
    }
    if (!waiting.equals(paused)) {
      paused = waiting;
      reader.pause(waiting);
    }
  }

  /** Returns the slowest other reader's position, as last heard. */
  private long exchange(long own, long now) {
    if (answer == null
        && (own != NO_BACKLOG || posted != NO_BACKLOG)
        && Math.abs(now - postedAt) >= millisBetweenPosts) {
      post(own, now);
    }
    if (answer != null && answer.isDone()) {
      // Without a board the job is still right, and only holds more state.
      others = answer.exceptionally(unreachable -> NO_BACKLOG).join();
      answer = null;
    }
    return now - postedAt < BacklogBoard.PATIENCE_MILLIS ? others : NO_BACKLOG;
  }

  private void post(long position, long now) {
    answer = board.apply(position);
    posted = position;
    postedAt = now;
  }

  @Override
  public long watermark() {
    return reader.watermark();
  }

  @Override
  public int holder() {
    return reader.holder();
  }

  @Override
  public Wait waitsFor() {
    Wait own = reader.waitsFor();
    boolean allWait = !paused.isEmpty() && paused.size() == leads.size();
    return own == Wait.NONE && allWait ? Wait.OTHER_READERS : own;
  }

  @Override
  public Map<String, Boolean> fieldsSeen() {
    return reader.fieldsSeen();
  }

  @Override
  public String save() {
    return reader.save();
  }

  @Override
  public void checkpointed(String saved) {
    reader.checkpointed(saved);
  }

  @Override
  public void close() {
    reader.close();
  }
}
