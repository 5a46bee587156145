package dev.mullion.flink;

import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.state.KeyGroupRange;

/**
 * One worker's record, beside the checkpoints, of the rows that it gives a sink. Each batch is
 * written before the sink gets it, and deleted once a checkpoint is past it. The batches between
 * two checkpoints share a file, unless the store cannot add to one.
 *
 * <p>A worker that was only paused may wake after another has taken over. So the new one deletes
 * the old one's lease before it reads, and a writer looks for its lease after each batch. Either
 * the new one sees the batch, or the old one sends none of it. What the old one had recorded
 * already it may still send, and it then leaves a note for the new one.
 */
final class SinkJournal {
  private static final String NOTES = "woken";

  /** A job is often cancelled a while after a savepoint, and then resumed from that. */
  private static final long KEPT_FOR_SAVEPOINT_MILLIS = Duration.ofMinutes(10).toMillis();

  /** A restore reads each file whole. */
  private static final int FULL_FILE_BYTES = 8 << 20;

  private final JournalFolder folder;
  private final JournalFile lease;
  private final NavigableMap<Long, Snapshot> snapshots = new TreeMap<>();
  private long written;

  /** How many more bytes the last file may take. */
  private int room;

  // Only the thread that tidies uses these.
  private final Set<JournalFile> notesSeen = new HashSet<>();
  private List<JournalFile> inherited = List.of();
  private long deleted;

  private record Snapshot(long written, long at) {}

  /**
   * Takes {@code groups} over from their earlier writers.
   *
   * @param checkpoint the one that was restored, or 0
   * @param marks that checkpoint's, by key group
   */
  SinkJournal(
      JournalFolder folder, KeyGroupRange groups, long checkpoint, Map<Integer, JournalMark> marks)
      throws IOException {
    this.folder = folder;
    List<JournalFile> earlier = filesOf(folder, groups);
    long generation = earlier.stream().mapToLong(JournalFile::generation).max().orElse(0);
    for (JournalMark mark : marks.values()) {
      generation = Math.max(generation, mark.generation());
    }
    lease = new JournalFile(generation + 1, 0, checkpoint, groups);
    folder.write(lease, new byte[0]);
    for (JournalFile file : earlier) {
      if (file.isLease()) {
        folder.delete(file);
      }
    }
  }

  /** Visits the rows that this worker's groups were given after the checkpoint, oldest first. */
  void recall(Map<Integer, JournalMark> marks, JournalBatch.RowVisitor visitor) throws IOException {
    // A job that was moved leaves its old folder as it is: a copy of the job may still use that.
    for (String old : marks.values().stream().map(JournalMark::folder).distinct().toList()) {
      if (!old.equals(location())) {
        try {
          JournalFolder left = new JournalFolder(new Path(old));
          recall(left, filesOf(left, lease.groups()), marks, visitor);
        } catch (IOException e) {
          System.err.println(
              e.getMessage() + "; rows that were written after the checkpoint are not corrected");
        }
      }
    }
    inherited =
        filesOf(folder, lease.groups()).stream()
            .filter(file -> file.generation() < lease.generation())
            .toList();
    recall(folder, inherited, marks, visitor);
  }

  /** Returns once the rows may be sent. */
  void append(byte[] batch) throws IOException {
    if (batch.length > room || !folder.append(lease.numbered(written), batch)) {
      folder.write(lease.numbered(++written), batch);
      room = FULL_FILE_BYTES;
    }
    room -= batch.length;
    if (!folder.has(lease)) {
      throw new IOException(
          "another worker has taken over the sink's journal " + location() + ", or it was deleted");
    }
  }

  /** What a checkpoint that begins now must hold. */
  JournalMark mark(long checkpoint, long now) {
    room = 0;
    snapshots.put(checkpoint, new Snapshot(written, now));
    return new JournalMark(location(), lease.generation(), written);
  }

  /** Returns the number of the last file that no restore needs, now that this one is complete. */
  long completed(long checkpoint, long now) {
    Snapshot complete = snapshots.remove(checkpoint);
    if (complete == null) {
      return -1;
    }
    // Flink reports no savepoint as complete, so any of the others may be one.
    NavigableMap<Long, Snapshot> others = snapshots.headMap(checkpoint, false);
    others.values().removeIf(other -> other.at() < now - KEPT_FOR_SAVEPOINT_MILLIS);
    return (others.isEmpty() ? complete : others.firstEntry().getValue()).written();
  }

  /** Deletes the earlier writers' files, and this one's up to a number from {@link #completed}. */
  void deleteUpTo(long number) throws IOException {
    if (number < 0) {
      return;
    }
    for (JournalFile file : inherited) {
      folder.delete(file);
    }
    inherited = List.of();
    for (; deleted < number; deleted++) {
      folder.delete(lease.numbered(deleted + 1));
    }
  }

  /**
   * Whether any earlier worker has left a note since the last call. A sink may shuffle its rows.
   */
  boolean hasNewNote() throws IOException {
    return notesSeen.addAll(folder.inside(NOTES).list());
  }

  /** Call it when the sink can send no more. */
  void leaveNoteIfReplaced() throws IOException {
    if (!folder.has(lease)) {
      folder.inside(NOTES).write(lease, new byte[0]);
    }
  }

  private void recall(
      JournalFolder from,
      List<JournalFile> files,
      Map<Integer, JournalMark> marks,
      JournalBatch.RowVisitor visitor)
      throws IOException {
    for (JournalFile file : files) {
      Set<Integer> groups = new HashSet<>();
      for (int group : file.groups().getIntersection(lease.groups())) {
        JournalMark mark = marks.get(group);
        boolean follows =
            (mark != null && mark.folder().equals(from.path().toString()))
                ? mark.isFollowedBy(file, lease.restoredFrom())
                : file.restoredFrom() >= lease.restoredFrom();
        if (follows) {
          groups.add(group);
        }
      }
      if (!file.isLease() && !groups.isEmpty()) {
        JournalBatch.readAll(
            from.read(file),
            (group, row, watermark) -> {
              if (groups.contains(group)) {
                visitor.visit(group, row, watermark);
              }
            });
      }
    }
  }

  private String location() {
    return folder.path().toString();
  }

  private static List<JournalFile> filesOf(JournalFolder folder, KeyGroupRange groups)
      throws IOException {
    return folder.list().stream().filter(file -> file.sharesGroupsWith(groups)).toList();
  }
}
