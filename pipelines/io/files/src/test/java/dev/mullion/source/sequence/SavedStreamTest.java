package dev.mullion.source.sequence;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;

import dev.mullion.flow.Origins;
import dev.mullion.job.JobException;
import dev.mullion.job.Parameters;
import dev.mullion.job.RunException;
import dev.mullion.job.YamlFile;
import dev.mullion.sink.ResultIds;
import dev.mullion.source.Demand;
import dev.mullion.source.SourceContext;
import dev.mullion.source.file.SampleFiles;
import dev.mullion.source.generate.GenerateSource;
import dev.mullion.source.read.RecordBatch;
import dev.mullion.source.read.SourceSplit;
import dev.mullion.source.read.StreamReads;
import dev.mullion.time.WatermarkTracker;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.beam.sdk.io.UnboundedSource;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.util.SerializableUtils;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.Timeout;

/** Flink's checkpoints hold a stream's split as a serialized object. */
public class SavedStreamTest {
  private static final Demand IDS = new Demand(Map.of(), true, false, /* ids= */ true);
  private static final ResultIds NAMES =
      new Origins(List.of((part, line) -> "in:" + line)).idsOf("events");

  @Rule public final Timeout timeout = Timeout.seconds(120);
  @Rule public final SampleFiles files = new SampleFiles();

  private final PipelineOptions options = PipelineOptionsFactory.create();

  @Test
  public void aStreamOfTheFirstReleaseGoesOnWithTheIdsThatItHad() throws Exception {
    launch(
        new GenerateSource(
            files.settings("{generate: {count: 2}, replay: true, lag: 0s}"), SampleFiles.CONTEXT));
    assertEquals(List.of("events|in:1", "events|in:2"), firstIds(released(0), null));

    launchReplayOf("replayed.csv");
    assertEquals(List.of("events|in:2", "events|in:3"), firstIds(released(1), null));
    assertEquals(List.of("events|in:3"), firstIds(released(1), afterTheFirstRow()));
  }

  @Test
  public void aReplayOfTheFirstReleaseRefusesAnotherFile() throws Exception {
    launchReplayOf("other.csv");
    assertThat(
        assertThrows(RunException.class, () -> firstIds(released(1), afterTheFirstRow()))
            .getMessage(),
        containsString("--fresh"));
  }

  @Test
  public void otherFilesAreRefusedBeforeTheJobStarts() throws Exception {
    String replay = "{file: in.csv, time: ts, replay: true, lag: 0s}";
    files.write("in.csv", "ts,n\n1700000000,1\n");
    Sequence read = ((SequenceSource) files.source(replay)).reads(IDS).sequence();
    Bookmark place;
    try (Sequence.Cursor cursor = read.open(Mark.START, Mark.END)) {
      cursor.next();
      place = Bookmark.START.movedTo(cursor);
    }
    List<String> saved =
        List.of(
            new SavedSequence(place, WatermarkTracker.State.INITIAL, null, null, false).toJson());

    files.write("in.csv", "ts,n\n1700000000,1\n1700000001,2\n");
    assertEquals(Optional.empty(), files.source(replay).start(IDS, saved));
    files.write("in.csv", "ts,n\n1700000000,9\n");
    assertThat(
        assertThrows(JobException.class, () -> files.source(replay).start(IDS, saved)).getMessage(),
        containsString("its files are not the ones"));
  }

  @Test
  public void aSavedStreamHoldsNoSecretAndNamesOneClass() throws Exception {
    Parameters parameters = new Parameters(Map.of(), name -> "Zebra77");
    assertEquals("Zebra77", YamlFile.parse("${env:S}", Path.of("job.yaml"), parameters).text());
    SourceContext source = new SourceContext("events", 0, ZoneOffset.UTC, parameters.redactor());
    var whole = launch(new GenerateSource(files.settings("{generate: {}, lag: 0s}"), source));

    String saved =
        new String(
            SerializableUtils.serializeToByteArray(whole.split(1, options).get(0)), ISO_8859_1);
    assertFalse(saved.contains("Zebra77"));
    assertEquals(saved.indexOf("mullion"), saved.lastIndexOf("mullion"));
  }

  /** Commit 5caaf90 wrote the file: generated orders, then a replay. It is never renewed. */
  private ChunkStream released(int index) throws Exception {
    try (var saved =
        new ObjectInputStream(getClass().getResourceAsStream("/released/streams.ser"))) {
      return List.of((ChunkStream) saved.readObject(), (ChunkStream) saved.readObject()).get(index);
    }
  }

  private static ChunkStream.Progress afterTheFirstRow() {
    return new ChunkStream.Progress(
        new Mark(0, "ts,n\n1700000000,1\n".length(), 3), WatermarkTracker.State.INITIAL);
  }

  private void launchReplayOf(String file) throws IOException {
    files.write(file, Files.readString(Path.of("src/test/resources/released/replayed.csv")));
    launch((SequenceSource) files.source("{file: " + file + ", time: ts, replay: true, lag: 0s}"));
  }

  private UnboundedSource<RecordBatch, ?> launch(SequenceSource source) {
    return StreamReads.of("events", source.reads(IDS).opener(IDS), options).getSource();
  }

  private List<String> firstIds(ChunkStream stream, ChunkStream.Progress progress)
      throws IOException {
    try (var reader = stream.createReader(options, progress)) {
      boolean ready = reader.start();
      while (!ready) {
        ready = reader.advance();
      }
      assertEquals(SourceSplit.class, reader.getCurrentSource().getClass());
      return reader.getCurrent().events().stream()
          .map(event -> NAMES.of(event.position()))
          .toList();
    }
  }
}
