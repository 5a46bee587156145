package dev.mullion.source.sequence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.assertEquals;

import dev.mullion.row.Row;
import dev.mullion.source.file.SampleFiles;
import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.io.InputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.junit.After;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.Timeout;

public class BadClocksInAReplayTest {
  private static final long START = 1_704_067_200;
  private static final long YEAR = 365 * 86_400;
  private static final Queue<Event<Row>> RECEIVED = new ConcurrentLinkedQueue<>();

  @Rule public final SampleFiles files = new SampleFiles();
  @Rule public final Timeout timeout = Timeout.seconds(120);
  private final InputStream realStdin = System.in;

  @After
  public void reset() {
    System.setIn(realStdin);
    RECEIVED.clear();
  }

  /** The rows are so wide that each run of bad clocks spans several chunks. */
  @Test
  public void aRunIsJudgedAsAWholeWhereverTheChunksEnd() throws IOException {
    StringBuilder csv = new StringBuilder("ts,padding\n");
    for (int i = 0; i < 3_200; i++) {
      long error = i % 1_600 < 1_000 ? YEAR : 0;
      csv.append(START + i + error).append(',').append("x".repeat(5_000)).append('\n');
    }
    files.write("a.csv", csv + (START + 3_000 + ",straggler\n"));
    run("{file: a.csv, time: ts, replay: true, lag: 0s}");

    assertEquals(3_201, RECEIVED.size());
    assertEquals(
        List.of((START + 3_000) * 1_000),
        RECEIVED.stream().filter(e -> e.time() < e.watermark()).map(Event::time).toList());
  }

  @Test
  public void aPipesFirstLinesDoNotWaitForAThousandMore() throws Exception {
    CompletableFuture<Void> ran;
    try (PipedOutputStream writer = new PipedOutputStream()) {
      System.setIn(new PipedInputStream(writer));
      writer.write((START + "\n" + (START + 1) + "\n").getBytes(UTF_8));
      ran =
          CompletableFuture.runAsync(
              () -> run("{file: '-', format: text, time: line, replay: true, lag: 0s}"));
      while (RECEIVED.size() < 2 && !ran.isDone()) {
        Thread.sleep(10);
      }
    }
    ran.join();
    assertEquals(START * 1_000, RECEIVED.stream().mapToLong(Event::watermark).max().orElseThrow());
  }

  private void run(String source) {
    Pipeline pipeline = Pipeline.create();
    files
        .source(source)
        .read(pipeline, "events", SampleFiles.demand(false))
        .events()
        .batches()
        .apply(ParDo.of(new Receive()));
    pipeline.run().waitUntilFinish();
  }

  private static final class Receive extends DoFn<List<Event<Row>>, Void> {
    @ProcessElement
    public void process(@Element List<Event<Row>> batch) {
      RECEIVED.addAll(batch);
    }
  }
}
