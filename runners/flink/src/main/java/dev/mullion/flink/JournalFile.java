package dev.mullion.flink;

import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.runtime.state.KeyGroupRange;

/**
 * One file of a {@link SinkJournal}: batches of rows or, with the number 0, its writer's lease.
 *
 * @param generation is higher for each writer that takes over any of these key groups
 * @param number counts the writer's files
 * @param restoredFrom the checkpoint from which the writer began, or 0
 */
record JournalFile(long generation, long number, long restoredFrom, KeyGroupRange groups) {
  static final Comparator<JournalFile> OLDEST_FIRST =
      Comparator.comparingLong(JournalFile::generation).thenComparingLong(JournalFile::number);

  private static final Pattern NAME =
      Pattern.compile("(\\d{1,18})-(\\d{1,18})-from-(\\d{1,18})-groups-(\\d{1,5})-(\\d{1,5})");

  static Optional<JournalFile> named(String name) {
    Matcher parts = NAME.matcher(name);
    if (!parts.matches()) {
      return Optional.empty();
    }
    return Optional.of(
        new JournalFile(
            Long.parseLong(parts.group(1)),
            Long.parseLong(parts.group(2)),
            Long.parseLong(parts.group(3)),
            KeyGroupRange.of(Integer.parseInt(parts.group(4)), Integer.parseInt(parts.group(5)))));
  }

  String name() {
    return generation
        + "-"
        + number
        + "-from-"
        + restoredFrom
        + "-groups-"
        + groups.getStartKeyGroup()
        + "-"
        + groups.getEndKeyGroup();
  }

  JournalFile numbered(long other) {
    return new JournalFile(generation, other, restoredFrom, groups);
  }

  boolean isLease() {
    return number == 0;
  }

  boolean sharesGroupsWith(KeyGroupRange others) {
    return groups.getIntersection(others).getNumberOfKeyGroups() > 0;
  }
}
