package dev.mullion.parquet;

import static dev.mullion.fixtures.SinkDriver.result;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsInAnyOrder;

import dev.mullion.expr.Type;
import dev.mullion.fixtures.SinkDriver;
import dev.mullion.fixtures.TypedSamples;
import dev.mullion.format.Formats;
import dev.mullion.format.Projection;
import dev.mullion.format.TypedFile;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.sink.Feed;
import dev.mullion.sink.Result;
import dev.mullion.sink.ResultCoder;
import dev.mullion.sink.Sink;
import dev.mullion.sink.file.FileSink;
import dev.mullion.sink.rolling.RollingSink;
import dev.mullion.time.TimeReader;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventCoder;
import dev.mullion.transforms.event.EventStream;
import dev.mullion.transforms.event.Timing;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.beam.runners.direct.DirectOptions;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.commons.io.FileUtils;
import org.joda.time.Duration;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** Typed files, from a live sink and from a finite one. */
public class ParquetSinkTest {
  private static final Layout LAYOUT = Layout.of("city", "ts");
  private static final Feed FEED =
      SinkDriver.feed(Feed.Panes.SINGLE, false)
          .withFields(LAYOUT.names())
          .withTypes(
              Map.of("ts", Type.ANY.readBy(TimeReader.ofFormat("dd.MM.yyyy", ZoneOffset.UTC))));

  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  @Test
  public void rowsWaitUntilItIsTimeToRollOrTheInputEnds() throws IOException {
    Sink sink =
        SinkDriver.sink(
            RollingSink::new,
            "{file: " + folder.getRoot() + ", format: parquet, partition_by: city, roll: 5s}");
    sink.prepare(FEED);
    var script =
        TestStream.create(EventCoder.batchesOf(ResultCoder.of()))
            .addElements(List.of(visit(1, "Oslo"), visit(2, "Rome")))
            .advanceProcessingTime(Duration.standardSeconds(4))
            .addElements(List.of(visit(3, "Oslo")))
            .advanceProcessingTime(Duration.standardSeconds(2))
            .addElements(List.of(visit(4, "Oslo")))
            .advanceWatermarkToInfinity();
    Pipeline pipeline = Pipeline.create();
    pipeline.getOptions().as(DirectOptions.class).setTargetParallelism(1);
    sink.write(
        EventStream.of(pipeline.apply(script), ResultCoder.of(), Timing.of(Timing.Kind.LIVE)),
        "out",
        FEED);
    pipeline.run().waitUntilFinish();

    assertThat(days(), containsInAnyOrder("city=Oslo [1, 3]", "city=Rome [2]", "city=Oslo [4]"));
  }

  @Test
  public void aFiniteSinkDealsEachPartitionsRowsToItsShards() throws IOException {
    Sink sink =
        SinkDriver.sink(
            FileSink::new,
            "{file: " + folder.getRoot() + ", format: parquet, partition_by: city, shards: 2}");
    SinkDriver.run(
        sink,
        FEED,
        List.of(visit(3, "Oslo"), visit(2, "Rome"), visit(1, "Oslo"), visit(4, "Oslo")));
    sink.finish();
    sink.commit();

    assertThat(
        days(),
        containsInAnyOrder("city=Oslo [1, 3]", "city=Oslo [4]", "city=Rome [2]", "city=Rome []"));
  }

  private static Event<Result> visit(int day, String city) {
    return result(day, Row.of(LAYOUT, city, "0" + day + ".03.2024"));
  }

  /** Each file's partition, and the days of the times in it. */
  private List<String> days() throws IOException {
    List<String> found = new ArrayList<>();
    for (File file : FileUtils.listFiles(folder.getRoot(), null, true)) {
      List<Integer> days = new ArrayList<>();
      try (TypedFile in =
          Formats.forFiles("parquet")
              .orElseThrow()
              .open(FileChannel.open(file.toPath()), ZoneOffset.UTC)) {
        for (Row row : TypedSamples.rest(in.read(TypedFile.Split.FIRST, Projection.ALL))) {
          days.add(((Instant) row.get("ts")).atZone(ZoneOffset.UTC).getDayOfMonth());
        }
      }
      Collections.sort(days);
      found.add(file.getParentFile().getName() + " " + days);
    }
    return found;
  }
}
