package dev.mullion.sink.outbox;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;

/**
 * The checkpoints that a job's state descends from. Checkpoints hold it as JSON, by these names.
 *
 * @param job the name under which the ledgers are kept. It outlasts a change of {@code --jobName}.
 * @param since the time, in epoch milliseconds, up to which other runs' rows are of no concern
 * @param runs for each run, the last of its checkpoints that the state descends from
 */
public record Lineage(String job, long since, Map<String, Long> runs) implements Serializable {
  /** This lineage, gone on in {@code run} up to {@code checkpoint}. */
  public Lineage through(String run, long checkpoint) {
    Map<String, Long> more = new HashMap<>(runs);
    more.put(run, checkpoint);
    return new Lineage(job, since, more);
  }

  boolean contains(Stamp stamp) {
    return stamp.checkpoint() <= runs.getOrDefault(stamp.run(), Long.MIN_VALUE);
  }

  /** Whether the job can go on after {@code stamp} has published, and repeat none of its rows. */
  boolean canFollow(Stamp stamp) {
    return contains(stamp) || stamp.takenAt() <= since;
  }
}
