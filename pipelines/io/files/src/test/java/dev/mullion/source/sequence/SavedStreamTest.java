package dev.mullion.source.sequence;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;

import dev.mullion.flow.Origins;
import dev.mullion.job.Parameters;
import dev.mullion.job.YamlFile;
import dev.mullion.sink.ResultIds;
import dev.mullion.source.SourceContext;
import java.io.ObjectInputStream;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.util.SerializableUtils;
import org.junit.Test;

/** Flink's checkpoints hold a {@link ChunkStream} as a serialized object. */
public class SavedStreamTest {
  /** Commit 5caaf90 wrote the file: generated orders, then a replay. It is never renewed. */
  @Test(timeout = 120_000)
  public void aStreamOfTheFirstReleaseGoesOnWithTheIdsThatItHad() throws Exception {
    ResultIds ids = new Origins(List.of((part, line) -> "in:" + line)).idsOf("events");
    try (var saved =
        new ObjectInputStream(getClass().getResourceAsStream("/released/streams.ser"))) {
      for (List<String> expected :
          List.of(List.of("events|in:1", "events|in:2"), List.of("events|in:2", "events|in:3"))) {
        ChunkStream stream = (ChunkStream) saved.readObject();
        try (var reader = stream.createReader(PipelineOptionsFactory.create(), null)) {
          boolean ready = reader.start();
          while (!ready) {
            ready = reader.advance();
          }
          assertEquals(
              expected,
              reader.getCurrent().events().stream()
                  .map(event -> ids.of(event.position()))
                  .toList());
        }
      }
    }
  }

  @Test
  public void aSavedStreamHoldsNoSecret() {
    Parameters parameters = new Parameters(Map.of(), name -> "Zebra77");
    assertEquals("Zebra77", YamlFile.parse("${env:S}", Path.of("job.yaml"), parameters).text());
    SourceContext source = new SourceContext("events", 0, ZoneOffset.UTC, parameters.redactor());
    byte[] saved =
        SerializableUtils.serializeToByteArray(new ChunkStream(null, source, null, true));
    assertFalse(new String(saved, ISO_8859_1).contains("Zebra77"));
  }
}
