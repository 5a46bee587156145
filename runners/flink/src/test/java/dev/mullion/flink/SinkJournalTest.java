package dev.mullion.flink;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.is;
import static org.junit.Assert.assertThrows;

import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.sink.Result;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Position;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class SinkJournalTest {
  private static final KeyGroupRange ALL = KeyGroupRange.of(0, 3);
  private static final KeyGroupRange LOW = KeyGroupRange.of(0, 1);
  private static final KeyGroupRange HIGH = KeyGroupRange.of(2, 3);

  @Rule public final TemporaryFolder scratch = new TemporaryFolder();

  private final List<String> recalled = new ArrayList<>();

  @Test
  public void eachGroupGetsItsRowsFromAfterTheCheckpointThroughRescalesAndASecondCrash()
      throws IOException {
    SinkJournal first = start("journal", ALL, 0, Map.of());
    first.append(batch(0, "before"));
    Map<Integer, JournalMark> marks = marks(ALL, first.mark(7, 0));
    first.append(batch(0, "low"));
    first.append(batch(3, "high"));

    SinkJournal low = start("journal", LOW, 7, marks);
    assertThat(recalled, contains("low"));
    SinkJournal high = start("journal", HIGH, 7, marks);
    assertThat(recalled, contains("high"));
    low.append(batch(1, "again"));

    start("journal", ALL, 7, marks);
    assertThat(recalled, contains("low", "high", "again"));
    assertThrows(IOException.class, () -> high.append(batch(2, "too late")));
  }

  @Test
  public void rowsThatACheckpointHasTakenUpAreNotRecalledAgain() throws IOException {
    start("journal", ALL, 0, Map.of()).append(batch(0, "before the first checkpoint"));
    SinkJournal second = start("journal", ALL, 0, Map.of());
    assertThat(recalled, hasSize(1));

    start("journal", ALL, 1, marks(ALL, second.mark(1, 0)));
    assertThat(recalled, is(empty()));
  }

  @Test
  public void aTrialOfAnOlderSavepointIsNotTakenForThisLinesRows() throws IOException {
    SinkJournal first = start("journal", ALL, 0, Map.of());
    Map<Integer, JournalMark> older = marks(ALL, first.mark(1, 0));
    Map<Integer, JournalMark> newer = marks(ALL, first.mark(9, 0));
    start("journal", ALL, 1, older).append(batch(0, "made long ago"));

    start("journal", ALL, 9, newer);
    assertThat(recalled, is(empty()));
  }

  @Test
  public void aJobThatMovesReadsItsOldFolderAndLeavesItsWriterAlone() throws IOException {
    SinkJournal first = start("old", ALL, 0, Map.of());
    Map<Integer, JournalMark> marks = marks(ALL, first.mark(1, 0));
    first.append(batch(0, "after"));

    start("new", ALL, 1, marks);
    assertThat(recalled, contains("after"));
    first.append(batch(0, "still running"));
  }

  @Test
  public void aBatchThatWasCutShortHasNoRows() throws IOException {
    byte[] cut = batch(0, "cut");
    for (int length = 0; length < cut.length; length++) {
      SinkJournal first = start("journal" + length, ALL, 0, Map.of());
      first.append(batch(0, "one"));
      first.append(batch(1, "two"));
      first.append(Arrays.copyOf(cut, length));

      start("journal" + length, ALL, 0, Map.of());
      assertThat(recalled, contains("one", "two"));
    }
  }

  @Test
  public void theBatchesBetweenTwoCheckpointsShareAFile() throws IOException {
    SinkJournal journal = start("journal", ALL, 0, Map.of());
    for (int checkpoint = 1; checkpoint <= 2; checkpoint++) {
      for (int i = 0; i < 50; i++) {
        journal.append(batch(0, "row"));
      }
      var unused = journal.mark(checkpoint, 0);
    }

    assertThat(
        folder("journal").list().stream().map(JournalFile::number).toList(), contains(0L, 1L, 2L));
  }

  @Test
  public void onlyAWorkerThatOutlivedItsSuccessorsStartLeavesANote() throws IOException {
    SinkJournal ended = start("journal", ALL, 0, Map.of());
    ended.append(batch(0, "a"));
    ended.leaveNoteIfReplaced();
    SinkJournal paused = start("journal", ALL, 0, Map.of());
    paused.append(batch(0, "b"));
    SinkJournal running = start("journal", LOW, 0, Map.of());
    assertThat(running.hasNewNote(), is(false));

    paused.leaveNoteIfReplaced();
    assertThat(running.hasNewNote(), is(true));
    assertThat(running.hasNewNote(), is(false));
  }

  @Test
  public void filesGoAtACheckpointButStayAWhileForASavepoint() throws IOException {
    start("journal", ALL, 0, Map.of()).append(batch(0, "of a crashed worker"));
    SinkJournal journal = start("journal", ALL, 0, Map.of());
    journal.append(batch(0, "before the savepoint"));
    var unused = journal.mark(1, 0);
    journal.append(batch(0, "after it"));

    unused = journal.mark(2, 1);
    journal.deleteUpTo(journal.completed(2, 1));
    assertThat(
        folder("journal").list().stream().map(JournalFile::number).toList(), contains(0L, 2L));

    long later = Duration.ofHours(1).toMillis();
    unused = journal.mark(3, later);
    journal.deleteUpTo(journal.completed(3, later));
    assertThat(folder("journal").list().stream().map(JournalFile::number).toList(), contains(0L));
  }

  private SinkJournal start(
      String folder, KeyGroupRange groups, long checkpoint, Map<Integer, JournalMark> marks)
      throws IOException {
    SinkJournal journal = new SinkJournal(folder(folder), groups, checkpoint, marks);
    recalled.clear();
    journal.recall(marks, (group, row, at) -> recalled.add((String) row.value().row().get(0)));
    return journal;
  }

  private JournalFolder folder(String name) throws IOException {
    return new JournalFolder(new Path(scratch.getRoot().toURI())).inside(name);
  }

  private static Map<Integer, JournalMark> marks(KeyGroupRange groups, JournalMark mark) {
    Map<Integer, JournalMark> marks = new HashMap<>();
    groups.forEach(group -> marks.put(group, JournalMark.parse(mark.text())));
    return marks;
  }

  private static byte[] batch(int group, String value) {
    JournalBatch content = new JournalBatch();
    content.add(group, Event.live(Result.of(Row.of(Layout.of("n"), value)), 0, Position.NONE));
    return content.take(0);
  }
}
