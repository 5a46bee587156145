package dev.mullion.source.history;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import dev.mullion.fixtures.SampleFolder;
import dev.mullion.job.JobException;
import dev.mullion.job.Parameters;
import dev.mullion.job.Settings;
import dev.mullion.job.YamlFile;
import dev.mullion.source.Demand;
import dev.mullion.source.PartOrigins;
import dev.mullion.source.generate.GenerateSource;
import dev.mullion.source.read.RecordBatch;
import dev.mullion.source.read.SplitReader;
import dev.mullion.transforms.event.Event;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.Timeout;

/** Generated orders, one a millisecond from 2024, stand in for both the files and the topic. */
public class HistoryReaderTest {
  private static final long UNTIL = Instant.parse("2024-01-01T00:00:09Z").toEpochMilli();
  private static final SplitReader.Opener FILES = orders("count: 10000}");
  private static final SplitReader.Opener LIVE = orders("count: 15000}, replay: true, lag: 0s");

  @Rule public final Timeout timeout = Timeout.seconds(120);

  @Test
  public void aCrashAfterAnyBatchLosesNothingAndTheWatermarkWaitsForTheFiles() {
    List<String> origins = new ArrayList<>();
    PartOrigins names =
        Handover.origins((part, line) -> "file:" + line, (part, line) -> "live:" + line);
    String saved = null;
    for (boolean ended = false; !ended; ) {
      boolean hasLoaded = saved != null && SavedHistory.parse(saved).hasLoaded();
      try (SplitReader reader =
          new HistoryReader.Input("s", hasLoaded ? null : FILES, LIVE, UNTIL).open(0, 1, saved)) {
        RecordBatch batch = null;
        while (batch == null && reader.watermark() != SplitReader.ENDED) {
          batch = reader.next();
        }
        if (batch != null) {
          batch.events().stream()
              .map(Event::position)
              .forEach(at -> origins.add(names.describe((int) at.partition(), at.offset())));
        }
        assertTrue(
            origins.size() <= 10_000
                ? reader.watermark() == Event.MIN_TIME
                : reader.watermark() >= UNTIL);
        ended = reader.watermark() == SplitReader.ENDED;
        saved = reader.save();
      }
    }
    assertEquals(
        IntStream.rangeClosed(1, 25_000)
            .mapToObj(i -> i <= 10_000 ? "file:" + i : "live:" + (i - 10_000))
            .toList(),
        origins);
  }

  @Test
  public void aCheckpointWithAnotherHandoverOrWithNoneIsRefused() {
    var input = new HistoryReader.Input("s", FILES, LIVE, UNTIL);
    String moved = new SavedHistory(0, null, true, "").text();
    assertThat(
        assertThrows(JobException.class, () -> input.open(0, 1, moved)).getMessage(),
        containsString("until 1970"));
    assertThat(
        assertThrows(JobException.class, () -> input.open(0, 1, "{}")).getMessage(),
        containsString("has no history"));
  }

  private static SplitReader.Opener orders(String settings) {
    Demand demand = Demand.ofWholeRows(List.of());
    Settings source =
        YamlFile.parse(
                "{generate: {rate: 1000, " + settings + "}", Path.of("job.yaml"), Parameters.none())
            .settings();
    return new GenerateSource(source, SampleFolder.CONTEXT).reads(demand).opener(demand);
  }
}
