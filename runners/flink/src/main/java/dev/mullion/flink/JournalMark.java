package dev.mullion.flink;

/**
 * How far a key group's rows had been recorded at a checkpoint.
 *
 * @param folder the journal's
 * @param generation the writer's
 * @param number that of its last file
 */
record JournalMark(String folder, long generation, long number) {
  /** Reads {@link #text}. */
  static JournalMark parse(String text) {
    String[] parts = text.split(" ", 3);
    return new JournalMark(parts[2], Long.parseLong(parts[0]), Long.parseLong(parts[1]));
  }

  /** Checkpoints hold this form. */
  String text() {
    return generation + " " + number + " " + folder;
  }

  /**
   * Whether {@code file} was written on from this mark, which is in {@code checkpoint}. A later
   * writer that began before that checkpoint is of another line, such as a trial of an old
   * savepoint, and its rows may be ones that this line made long ago.
   */
  boolean isFollowedBy(JournalFile file, long checkpoint) {
    return file.generation() == generation
        ? file.number() > number
        : file.generation() > generation && file.restoredFrom() >= checkpoint;
  }
}
