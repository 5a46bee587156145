package dev.mullion.sink.kafka;

import static dev.mullion.fixtures.TypedSamples.row;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import dev.mullion.fixtures.SinkDriver;
import dev.mullion.job.JobException;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Field;
import dev.mullion.sink.Feed.Panes;
import dev.mullion.sink.Result;
import dev.mullion.sink.Result.Change;
import dev.mullion.sink.ResultCoder;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventCoder;
import dev.mullion.transforms.event.EventStream;
import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.event.Timing;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.FlatMapElements;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.junit.Test;

public final class RecordKeyTest {
  private static RecordKey key(String... fields) {
    return new RecordKey(Stream.of(fields).map(Field::named).toList(), ZoneOffset.UTC);
  }

  private static Event<Result> result(
      String name, String card, long time, long position, Change change) {
    return Event.live(
        new Result(row("{'name':'" + name + "','card':" + card + "}"), 0, change),
        time,
        Position.of(0, position));
  }

  /** Each result arrives after those before it have been dealt with. */
  private static void assertWritten(Panes panes, List<Event<Result>> results, String... names) {
    var script = TestStream.create(EventCoder.batchesOf(ResultCoder.of()));
    for (Event<Result> result : results) {
      script = script.addElements(List.of(result));
    }
    Pipeline pipeline = Pipeline.create();
    var stream =
        EventStream.of(
            pipeline.apply(script.advanceWatermarkToInfinity()),
            ResultCoder.of(),
            Timing.of(Timing.Kind.LIVE));
    PAssert.that(
            LatestByKey.of(stream, "out", key("card"), SinkDriver.feed(panes, false))
                .batches()
                .apply(
                    FlatMapElements.into(TypeDescriptors.strings())
                        .via(
                            (List<Event<Result>> batch) ->
                                batch.stream()
                                    .map(one -> (String) one.value().row().get("name"))
                                    .toList())))
        .containsInAnyOrder(names);
    pipeline.run().waitUntilFinish();
  }

  @Test
  public void aKeyIsItsFieldsText() {
    assertEquals("7", key("card").of(row("{'card':7.0}")));
    assertEquals(
        "[\"007\",\"a,b\"]",
        key("card", "shop.name").of(row("{'card':'007','shop':{'name':'a,b'}}")));
    assertThrows(BadValueException.class, () -> key("card").of(row("{'card':null}")));
  }

  @Test
  public void aRowThatIsOlderThanItsKeysLatestIsLeftOut() {
    assertWritten(
        Panes.SINGLE,
        List.of(
            result("first", "1", 20, 5, Change.PUT),
            result("older", "1.0", 10, 6, Change.PUT),
            result("other key", "2", 10, 7, Change.PUT),
            result("tie, but earlier", "1", 20, 4, Change.PUT),
            result("tie, and later", "1", 20, 8, Change.PUT),
            result("no key", "null", 30, 9, Change.PUT),
            result("no key, and older", "null", 5, 10, Change.PUT)),
        "first",
        "other key",
        "tie, and later",
        "no key",
        "no key, and older");
  }

  @Test
  public void onlyTheResultThatHoldsAKeyCanRetractIt() {
    assertWritten(
        Panes.ACCUMULATING,
        List.of(
            result("leader", "1", 20, 9, Change.PUT),
            result("new leader", "1", 20, 3, Change.PUT),
            result("old leader leaves", "1", 20, 9, Change.RETRACT),
            result("correction of an older window", "1", 10, 1, Change.PUT),
            result("new leader leaves", "1", 20, 3, Change.RETRACT)),
        "leader",
        "new leader",
        "new leader leaves");
  }

  @Test
  public void wrongSettingsAreRefused() {
    String kafka = "{kafka: {brokers: '127.0.0.1:9092', topic: t";
    Map.of(
            ", key: [m]}}",
            "no field \"m\"",
            ", key: []}}",
            "at least one",
            "}, format: text}",
            "not written",
            "}, registry: x}",
            "unknown key")
        .forEach(
            (rest, words) ->
                assertThat(
                    assertThrows(
                            JobException.class,
                            () ->
                                SinkDriver.sink(KafkaSink::new, kafka + rest)
                                    .check(SinkDriver.feed(Panes.SINGLE, false)))
                        .getMessage(),
                    containsString(words)));
  }
}
