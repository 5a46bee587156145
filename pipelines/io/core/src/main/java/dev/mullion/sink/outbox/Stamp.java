package dev.mullion.sink.outbox;

/**
 * Names one checkpoint. Two runs that go on from one checkpoint number theirs alike.
 *
 * @param run made at launch, and the same through the runner's own restarts
 * @param takenAt when the checkpoint began, in epoch milliseconds
 */
public record Stamp(String run, long checkpoint, long takenAt) {
  public static Stamp decode(String text) {
    String[] parts = text.split(" ", -1);
    return new Stamp(parts[0], Long.parseLong(parts[1]), Long.parseLong(parts[2]));
  }

  /** Ledgers and checkpoints hold this text. */
  public String encode() {
    return run + " " + checkpoint + " " + takenAt;
  }
}
