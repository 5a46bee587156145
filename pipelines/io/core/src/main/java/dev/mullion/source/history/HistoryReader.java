package dev.mullion.source.history;

import static java.util.Objects.requireNonNull;

import dev.mullion.job.JobException;
import dev.mullion.source.read.RecordBatch;
import dev.mullion.source.read.SplitReader;
import dev.mullion.transforms.event.Event;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One split of a source with a history. The first split reads the files, and then its part of the
 * live input. The files may be in any order, so until they end it has no watermark, which holds
 * that of the whole source.
 */
final class HistoryReader implements SplitReader {
  /**
   * Both sides of a source.
   *
   * @param files null if a checkpoint shows that they have been read
   */
  record Input(
      String source, SplitReader.@Nullable Opener files, SplitReader.Opener live, long until)
      implements SplitReader.Opener {
    @Override
    public int splits(int wanted) {
      return live.splits(wanted);
    }

    @Override
    public SplitReader open(int split, int splits, @Nullable String saved) {
      return new HistoryReader(
          this, split, splits, saved == null ? null : resumable(saved, source, until));
    }
  }

  /** The files as a part of the backlog, by a number that no partition has. */
  private static final int FILES = -1;

  private final Input input;
  private final int split;
  private final int splits;
  private final String liveStart;

  /** The reader of the side at hand. A runner's thread may tell it of a checkpoint. */
  private volatile SplitReader side;

  private volatile boolean loading;
  private long eventsLoaded;

  private HistoryReader(Input input, int split, int splits, @Nullable SavedHistory saved) {
    this.input = input;
    this.split = split;
    this.splits = splits;
    if (saved == null) {
      // Fixes where the live side begins, for a run that resumes before it has.
      try (SplitReader unread = input.live().open(split, splits, null)) {
        liveStart = unread.save();
      }
    } else {
      liveStart = saved.live();
    }
    loading = saved == null ? split == 0 : saved.files() != null;
    side =
        loading
            ? requireNonNull(input.files()).open(0, 1, saved == null ? null : saved.files())
            : input.live().open(split, splits, liveStart);
  }

  /**
   * What a split saved, unless it had another handover, by which events would count twice or never.
   */
  static SavedHistory resumable(String saved, String source, long until) {
    SavedHistory history = SavedHistory.isOne(saved) ? SavedHistory.parse(saved) : null;
    if (history == null || history.until() != until) {
      throw new JobException(
          "the source %s cannot go on from its checkpoint, which %s. Undo the change, or add --fresh to start anew"
              .formatted(
                  source,
                  history == null
                      ? "has no history"
                      : "has its history until " + Instant.ofEpochMilli(history.until())));
    }
    return history;
  }

  @Override
  public @Nullable RecordBatch next() {
    RecordBatch batch = side.next();
    if (!loading) {
      return batch;
    }
    eventsLoaded += batch == null ? 0 : batch.events().size();
    if (side.watermark() == ENDED) {
      side.close();
      side = input.live().open(split, splits, liveStart);
      loading = false;
    }
    return batch == null
        ? null
        : new RecordBatch(
            batch.events().stream().map(Handover::fromFiles).toList(), batch.rejected());
  }

  /** The live side gives no event from before the handover, so that much is complete at once. */
  @Override
  public long watermark() {
    return loading ? Event.MIN_TIME : Math.max(input.until(), side.watermark());
  }

  /** Nothing is behind the files, so they never wait, and the other splits wait for them. */
  @Override
  public List<Unread> backlog() {
    if (loading) {
      return List.of(new Unread(FILES, Event.MIN_TIME, eventsLoaded));
    }
    return side.backlog().stream()
        .map(
            part ->
                new Unread(part.number(), Math.max(input.until(), part.watermark()), part.events()))
        .toList();
  }

  @Override
  public void pause(Set<Integer> parts) {
    side.pause(parts);
  }

  @Override
  public int holder() {
    return side.holder();
  }

  @Override
  public Wait waitsFor() {
    return loading ? Wait.HISTORY : side.waitsFor();
  }

  @Override
  public Map<String, Boolean> fieldsSeen() {
    return side.fieldsSeen();
  }

  @Override
  public String save() {
    return (loading
            ? new SavedHistory(input.until(), side.save(), false, liveStart)
            : new SavedHistory(input.until(), null, split == 0, side.save()))
        .text();
  }

  @Override
  public void checkpointed(String saved) {
    if (!loading) {
      side.checkpointed(SavedHistory.parse(saved).live());
    }
  }

  @Override
  public void close() {
    side.close();
  }
}
