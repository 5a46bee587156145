package dev.mullion.sink.rolling;

import static dev.mullion.fixtures.SinkDriver.feed;
import static dev.mullion.fixtures.SinkDriver.result;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.is;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import dev.mullion.fixtures.SinkDriver;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.sink.Feed;
import dev.mullion.sink.outbox.Outlet;
import dev.mullion.sink.outbox.Parcel;
import dev.mullion.sink.outbox.Stamp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class FolderSessionTest {
  @Rule public final TemporaryFolder root = new TemporaryFolder();

  @Test
  public void aParcelThatWasPublishedInPartIsCompletedWithNoRowTwice() throws Exception {
    RollingFolder folder = folder("out", "format: csv, partition_by: {p: n}");
    Parcel parcel = parcel(folder, 1, "a", "b", "a");
    Path inTheWay = Files.createFile(Files.createDirectories(path("out")).resolve("p=b"));
    assertThrows(IOException.class, () -> session(folder).publish(parcel));
    assertThat(files("out/p=a"), hasSize(1));
    Files.delete(inTheWay);

    session(folder).publish(parcel);

    assertThat(contents("out"), contains("n,result_id\na,0-0\na,2-2\n", "n,result_id\nb,1-1\n"));
  }

  @Test
  public void filesThatAReaderHasTakenAwayDoNotComeBack() throws Exception {
    RollingFolder folder = folder("out", "format: jsonl");
    Parcel first = parcel(folder, 9, "a");
    Parcel second = parcel(folder, 10, "b");
    session(folder).publish(first);
    session(folder).publish(second);
    assertThat(files("out"), hasSize(2));
    for (Path file : files("out")) {
      Files.delete(file);
    }

    session(folder).publish(first);
    session(folder).publish(second);

    assertThat(files("out"), is(empty()));
  }

  @Test
  public void aNewFolderGetsOnlyTheRowsThatTheOldOneLacks() throws Exception {
    RollingFolder before = folder("before", "format: jsonl");
    session(before).publish(parcel(before, 1, "a"));

    Outlet.Session after = session(folder("after", "format: jsonl"));
    after.publish(parcel(before, 1, "a"));
    after.publish(parcel(before, 2, "b"));

    assertThat(contents("after"), contains("{\"n\":\"b\",\"result_id\":\"0-0\"}\n"));
  }

  @Test
  public void ofManyWhoSawTheSameEntryOneAdvancesTheLedger() throws Exception {
    RollingFolder folder = folder("out", "format: jsonl");
    ExecutorService threads = Executors.newFixedThreadPool(4);
    for (int round = 1; round <= 10; round++) {
      Optional<Stamp> seen = session(folder).ledger();
      List<Callable<Optional<Stamp>>> rivals = new ArrayList<>();
      for (String run : List.of("a", "b", "c", "d")) {
        Stamp next = new Stamp(run, round, round);
        rivals.add(() -> Optional.ofNullable(session(folder).advance(seen, next) ? next : null));
      }
      List<Stamp> winners = new ArrayList<>();
      for (Future<Optional<Stamp>> outcome : threads.invokeAll(rivals)) {
        outcome.get().ifPresent(winners::add);
      }

      assertThat(winners, contains(session(folder).ledger().orElseThrow()));
    }
    threads.shutdown();
  }

  @Test
  public void theLedgerKeepsOneEntryAndTheMarksOfOneRun() throws Exception {
    RollingFolder folder = folder("out", "format: jsonl");
    Outlet.Session session = session(folder);
    Parcel parcel = parcel(folder, 1, "a");
    assertTrue(session.advance(Optional.empty(), parcel.stamp()));
    session.publish(parcel);

    assertTrue(session.advance(Optional.of(parcel.stamp()), new Stamp("next", 2, 2)));

    assertFalse(session.advance(Optional.of(parcel.stamp()), new Stamp("run", 2, 2)));
    assertThat(path("out/.mullion-published/job").toFile().list(), is(new String[] {"entry-2"}));
  }

  private RollingFolder folder(String name, String settings) {
    String entry = "{file: %s, %s, delivery: exactly_once}".formatted(path(name), settings);
    return ((RollingSink) SinkDriver.sink(RollingSink::new, entry))
        .folder(feed(Feed.Panes.SINGLE, false));
  }

  private static Outlet.Session session(RollingFolder folder) {
    return new FolderSession(folder, "job");
  }

  private static Parcel parcel(RollingFolder folder, long checkpoint, String... values)
      throws Exception {
    List<byte[]> blocks = new ArrayList<>();
    RowStager stager = new RowStager(folder, blocks::add);
    for (int i = 0; i < values.length; i++) {
      stager.send(List.of(result(i, Row.of(Layout.of("n"), values[i]))));
    }
    return new Parcel(
        "run-0",
        folder.path().spec(),
        new Stamp("run", checkpoint, checkpoint),
        action -> {
          for (byte[] block : blocks) {
            action.accept(block);
          }
        });
  }

  private Path path(String name) {
    return root.getRoot().toPath().resolve(name);
  }

  private List<Path> files(String name) throws IOException {
    try (Stream<Path> all = Files.walk(path(name))) {
      return all.filter(file -> file.getFileName().toString().startsWith("part-"))
          .sorted()
          .toList();
    }
  }

  private List<String> contents(String name) throws IOException {
    List<String> contents = new ArrayList<>();
    for (Path file : files(name)) {
      contents.add(Files.readString(file));
    }
    return contents;
  }
}
