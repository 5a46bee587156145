package dev.mullion.source.read;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads one split of a stream: a topic's partitions, a socket or a replayed file. It never waits
 * for long, so that its job can take checkpoints and be cancelled. One thread uses it at a time.
 */
public interface SplitReader extends AutoCloseable {
  /** The watermark once the input has ended. */
  long ENDED = Long.MAX_VALUE;

  /** Why a reader has nothing to give, or holds its watermark back. */
  enum Wait {
    NONE,
    BROKERS,
    REGISTRY,
    HISTORY,
    OTHER_READERS
  }

  /**
   * A part of a split, such as a partition, that has many records ready to be read.
   *
   * @param watermark how far it has been read, in event time
   * @param events how many it has given so far
   */
  record Unread(int number, long watermark, long events) {}

  /** An input's settings. They travel with the job, but are never saved in a checkpoint. */
  interface Opener extends Serializable {
    /** Into how many splits, at most {@code wanted}, the input can be cut. */
    int splits(int wanted);

    /** Opens one split, where {@code saved} left off or, without it, at the start. */
    SplitReader open(int split, int splits, @Nullable String saved);
  }

  /** What has arrived, or null if nothing does within a few milliseconds. */
  @Nullable RecordBatch next();

  /** Never goes back, not even across a restore. */
  long watermark();

  /**
   * The parts that have a backlog. A reader that would lose or change events by waiting, as on the
   * arrival clock, has none.
   */
  default List<Unread> backlog() {
    return List.of();
  }

  /** Leaves these parts of the {@link #backlog} unread, and reads the others, until told again. */
  default void pause(Set<Integer> parts) {}

  /** The partition that holds the watermark back, or -1 if none does. */
  default int holder() {
    return -1;
  }

  default Wait waitsFor() {
    return Wait.NONE;
  }

  /** For each field that the job names and that was in doubt, whether a record has had it. */
  default Map<String, Boolean> fieldsSeen() {
    return Map.of();
  }

  /** Text from which {@link Opener#open} goes on just after the last {@link #next}. */
  String save();

  /** Told, perhaps from another thread, that a checkpoint holds {@code saved}. */
  default void checkpointed(String saved) {}

  @Override
  void close();
}
