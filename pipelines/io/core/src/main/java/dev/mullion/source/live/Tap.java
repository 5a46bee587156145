package dev.mullion.source.live;

import dev.mullion.source.read.RecordBatch;
import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An open connection to one share of a live input. One thread uses it at a time. */
public interface Tap extends AutoCloseable {
  /** The watermark once the input has ended. */
  long ENDED = Long.MAX_VALUE;

  /** An input's settings. They travel with the job, but are never saved in a checkpoint. */
  interface Opener extends Serializable {
    /** Into how many shares, at most {@code wanted}, the input can be cut. */
    int shares(int wanted);

    /** Opens one share, where {@code saved} left off or, without it, at the start. */
    Tap open(int share, int shares, @Nullable String saved);
  }

  /** What has arrived, or null if nothing does within a few milliseconds. */
  @Nullable RecordBatch next();

  /** Never goes back, not even across a restore. */
  long watermark();

  /** The partition that holds the watermark back, or -1 if none does. */
  default int holder() {
    return -1;
  }

  /** Whether the input cannot be reached, so that the tap waits for it. */
  default boolean isCutOff() {
    return false;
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
