package dev.mullion.sink.rolling;

import static dev.mullion.fixtures.SinkDriver.feed;
import static dev.mullion.fixtures.SinkDriver.result;
import static dev.mullion.fixtures.SinkDriver.run;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsInAnyOrder;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasSize;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import dev.mullion.fixtures.SinkDriver;
import dev.mullion.job.JobException;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.sink.Feed;
import dev.mullion.sink.Result;
import dev.mullion.sink.Sink;
import dev.mullion.sink.deliver.Destination;
import dev.mullion.sink.deliver.RefusedRowsException;
import dev.mullion.storage.StoragePath;
import dev.mullion.transforms.event.Event;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class RollingSinkTest {
  private static final Feed FEED = feed(Feed.Panes.SINGLE, false);

  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  @Test
  public void aSecondRunOverwritesNothing() throws Exception {
    File out = new File(folder.getRoot(), "out");
    run(sink(out), FEED, List.of(result(1, Row.of(Layout.of("n"), "a"))));
    run(sink(out), FEED, List.of(result(1, Row.of(Layout.of("n"), "b"))));

    assertThat(
        contents(out),
        containsInAnyOrder(
            "{\"n\":\"a\",\"result_id\":\"1-1\"}\n", "{\"n\":\"b\",\"result_id\":\"1-1\"}\n"));
  }

  @Test
  public void aCsvFileGrowsUntilARowHasANewField() throws Exception {
    Destination.Connection writer = open("format: csv");
    writer.send(List.of(result(1, Row.of(Layout.of("n"), "a"))));
    writer.send(List.of(result(2, Row.of(Layout.of()))));
    writer.send(List.of(result(3, Row.of(Layout.of("m", "n"), "x", "c"))));
    writer.close();

    assertThat(
        contents(folder.getRoot()),
        containsInAnyOrder("n,result_id\na,1-1\n,2-2\n", "n,result_id,m\nc,3-3,x\n"));
  }

  @Test
  public void aFileThatHasHadItsTimeTakesNoMore() throws Exception {
    Destination.Connection writer = open("format: csv, roll: 1ms");
    writer.send(List.of(result(1, Row.of(Layout.of("n"), "a"))));
    Instant full = Instant.now().plusMillis(1);
    while (!Instant.now().isAfter(full)) {
      Thread.onSpinWait();
    }
    writer.send(List.of(result(2, Row.of(Layout.of("n"), "b"))));
    writer.close();

    assertThat(
        contents(folder.getRoot()),
        containsInAnyOrder("n,result_id\na,1-1\n", "n,result_id\nb,2-2\n"));
  }

  @Test
  public void theIdlestPartitionsFileIsClosedAndARowWithNoPartitionIsRefusedAlone()
      throws Exception {
    Destination.Connection writer = open("partition_by: {p: n + 0}");
    for (int n = 0; n <= AppendingWriter.MOST_OPEN_FILES; n++) {
      writer.send(List.of(result(n, Row.of(Layout.of("n"), "" + n))));
    }
    List<Event<Result>> last =
        Stream.of("2.0", "much", "0").map(n -> result(99, Row.of(Layout.of("n"), n))).toList();
    RefusedRowsException refusal =
        assertThrows(RefusedRowsException.class, () -> writer.send(last));
    writer.close();

    assertThat(refusal.getMessage(), containsString("\"much\""));
    assertThat(contents(new File(folder.getRoot(), "p=0")), hasSize(2));
    assertThat(
        contents(new File(folder.getRoot(), "p=2")), containsInAnyOrder(containsString("2.0")));
  }

  @Test
  public void restoredRowsAreWrittenUnlessAFileHasThemAll() throws Exception {
    StoragePath out = StoragePath.of(folder.getRoot().toPath());
    folder.newFile("part-T-abc-10.parquet");

    assertTrue(WholeFiles.isCovered(out.resolve("part-T-abc-9.parquet")));
    assertTrue(WholeFiles.isCovered(out.resolve("part-T-abc-10.parquet")));
    assertFalse(WholeFiles.isCovered(out.resolve("part-T-abc-11.parquet")));
    assertFalse(WholeFiles.isCovered(out.resolve("part-T-abd-9.parquet")));
    assertFalse(WholeFiles.isCovered(out.resolve("day=1/part-T-abc-9.parquet")));
  }

  @Test
  public void anExistingFileIsRefused() throws Exception {
    Sink sink = sink(folder.newFile("totals.csv"));
    JobException refusal = assertThrows(JobException.class, () -> sink.check(FEED));
    assertThat(refusal.getMessage(), containsString("a live run writes a folder"));
  }

  private Destination.Connection open(String settings) throws Exception {
    return ((RollingSink) sinkWith(settings)).destination(FEED).open();
  }

  private Sink sinkWith(String settings) {
    return SinkDriver.sink(RollingSink::new, "{file: " + folder.getRoot() + ", " + settings + "}");
  }

  private static Sink sink(File path) {
    return SinkDriver.sink(RollingSink::new, "file: " + path);
  }

  private static List<String> contents(File directory) throws IOException {
    List<String> contents = new ArrayList<>();
    for (File file : directory.listFiles()) {
      contents.add(Files.readString(file.toPath()));
    }
    return contents;
  }
}
