package dev.mullion.source.sequence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.closeTo;
import static org.hamcrest.Matchers.everyItem;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.iterableWithSize;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import dev.mullion.format.RecordDecoder.Accepted;
import dev.mullion.job.RunException;
import dev.mullion.row.Layout;
import dev.mullion.row.Rejected;
import dev.mullion.row.Row;
import dev.mullion.source.Demand;
import dev.mullion.source.PartOrigins;
import dev.mullion.source.Source;
import dev.mullion.source.file.SampleFiles;
import dev.mullion.source.generate.GenerateSource;
import dev.mullion.source.read.RecordBatch;
import dev.mullion.source.read.SplitReader;
import dev.mullion.source.read.StreamReads;
import dev.mullion.time.Disorder;
import dev.mullion.time.WatermarkTracker;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Timing;
import java.io.IOException;
import java.io.InputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.UnboundedSource;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.util.CoderUtils;
import org.apache.beam.sdk.util.SerializableUtils;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.hamcrest.Matchers;
import org.junit.After;
import org.junit.Assert;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.Timeout;

public class SequenceReadsTest {
  private static final Queue<Event<Row>> RECEIVED = new ConcurrentLinkedQueue<>();
  private static final AtomicInteger OPENINGS = new AtomicInteger();
  private static final PipelineOptions OPTIONS = PipelineOptionsFactory.create();
  private static final ReadMode REPLAY = new ReadMode(Timing.Kind.REPLAY, new Disorder(5, 60));

  private static final String REPLAYED = "{file: '*.csv', time: t, replay: true, lag: 0s}";

  @Rule public final Timeout timeout = Timeout.seconds(120);
  @Rule public final SampleFiles files = new SampleFiles();
  private final InputStream realStdin = System.in;

  @After
  public void reset() {
    System.setIn(realStdin);
    RECEIVED.clear();
    OPENINGS.set(0);
  }

  @Test
  public void aBatchIsSplitYetGivesEachEventOnce() {
    Source source =
        new GenerateSource(files.settings("generate: {count: 40000}"), SampleFiles.CONTEXT);
    assertEquals(SampleFiles.scan(source, SampleFiles.demand(true)).events(), run(source));
  }

  @Test
  public void everyPieceThatWouldFailTheRunNamesTheFilesFirstBadRow() throws IOException {
    String good = ("2024-01-01T00:00:00Z," + "x".repeat(1_000) + "\n").repeat(200);
    files.write("a.csv", "t,x\n" + (good + "never,x\n").repeat(20));
    Pipeline pipeline = Pipeline.create();
    Demand demand =
        new Demand(Map.of(), /* wholeRows= */ false, /* stopAtRejected= */ true, /* ids= */ false);
    PCollection<String> origins =
        files
            .source("{file: a.csv, time: t}")
            .read(pipeline, "events", demand)
            .rejected()
            .apply(MapElements.into(TypeDescriptors.strings()).via(Rejected::origin));

    String first = files.path("a.csv") + ":202";
    PAssert.that(origins)
        .satisfies(
            named -> {
              assertThat(named, iterableWithSize(greaterThan(1)));
              assertThat(named, everyItem(is(first)));
              return null;
            });
    pipeline.run().waitUntilFinish();
  }

  @Test
  public void aWorkersShareIsAWholeNumberOfPieces() {
    long bytes = 100L << 20;
    List<Pieces> splits = new Pieces(new Counting(bytes)).split(bytes / 3, OPTIONS);
    assertEquals(9, splits.size());
    assertThat((double) splits.get(0).getEstimatedSizeBytes(OPTIONS), closeTo(bytes / 9.0, 1));
  }

  @Test
  public void aReplayOfAZippedFileStampsTheWatermarkThatEachEventSaw() throws IOException {
    long[] times = new Random(5).longs(20_000, 0, 100).toArray();
    StringBuilder text = new StringBuilder("t\n");
    for (int i = 0; i < times.length; i++) {
      times[i] += i;
      text.append(times[i]).append('\n');
    }
    files.write("a.csv.gz", text.toString());
    List<Event<Row>> events =
        run(
            files.source(
                "{file: a.csv.gz, time: {field: t, format: epoch_ms}, replay: true, lag: 7ms, max_jump: never}"));

    assertEquals(times.length, events.size());
    long watermark = Event.OPEN_WATERMARK;
    for (int i = 0; i < times.length; i++) {
      assertEquals(times[i], events.get(i).time());
      assertEquals(watermark, events.get(i).watermark());
      watermark = Math.max(watermark, times[i] - 7);
    }
  }

  @Test
  public void aPipesLinesArriveOneByOneOnTheWallClock() throws Exception {
    PipedOutputStream writer = new PipedOutputStream();
    System.setIn(new PipedInputStream(writer));
    Thread typist =
        new Thread(
            () -> {
              try (writer) {
                for (int i = 0; i < 3; i++) {
                  writer.write(("line " + i + "\n").getBytes(UTF_8));
                  writer.flush();
                  while (RECEIVED.size() <= i) {
                    Thread.sleep(5);
                  }
                }
              } catch (IOException | InterruptedException e) {
                throw new IllegalStateException(e);
              }
            });
    typist.start();
    long before = System.currentTimeMillis();
    List<Event<Row>> events =
        run(files.source("{file: '-', format: text, time: {clock: arrival}}"));

    assertEquals(
        List.of("line 0", "line 1", "line 2"),
        events.stream().map(event -> event.value().get("line")).toList());
    assertTrue(before <= events.get(0).time() && events.get(0).time() <= events.get(2).time());
  }

  @Test
  public void aReaderThatIsClosedAndResumedDoesNotOpenItsInputAgain() throws Exception {
    assertEquals(expectedReplay(30_000), readResuming(/* inNewProcess= */ false));
    assertEquals(1, OPENINGS.get());
  }

  @Test
  public void aReaderResumesFromItsCheckpointAlone() throws Exception {
    assertEquals(expectedReplay(30_000), readResuming(/* inNewProcess= */ true));
  }

  @Test
  public void aReplayGoesOnInAFileThatHasGrownAndRefusesAnyOther() throws IOException {
    String rows =
        LongStream.range(0, 10_000)
            .mapToObj(i -> 1_700_000_000 + i + "\n")
            .collect(Collectors.joining("", "t\n", ""));
    files.write("b.csv", rows);
    String saved;
    int read;
    try (SplitReader reader = open(REPLAYED, null)) {
      read = nextOf(reader).events().size();
      saved = reader.save();
    }

    files.write("b.csv", rows + "1700010000\n");
    try (SplitReader reader = open(REPLAYED, saved)) {
      assertEquals((1_700_000_000L + read) * 1000, nextOf(reader).events().get(0).time());
    }

    files.write("b.csv", rows.replace("\n17", "\n16"));
    assertRefused(saved);
    files.write("b.csv", rows);
    files.write("a.csv", rows);
    assertRefused(saved);
  }

  @Test
  public void endlessOrdersGoOnFromTheirFirstLaunch() {
    String endless = "{generate: {rate: 1000}, lag: 0s}";
    String saved;
    long last;
    try (SplitReader reader =
        open(new GenerateSource(files.settings(endless), SampleFiles.CONTEXT), null)) {
      nextOf(reader);
      List<Event<Row>> events = nextOf(reader).events();
      last = events.get(events.size() - 1).time();
      saved = reader.save();
    }
    try (SplitReader reader =
        open(new GenerateSource(files.settings(endless), SampleFiles.CONTEXT), saved)) {
      assertEquals(last + 1, nextOf(reader).events().get(0).time());
    }
  }

  private void assertRefused(String saved) {
    try (SplitReader reader = open(REPLAYED, saved)) {
      assertThat(
          Assert.assertThrows(RunException.class, () -> nextOf(reader)).getMessage(),
          Matchers.containsString("not the ones"));
    }
  }

  private SplitReader open(String source, String saved) {
    return open((SequenceSource) files.source(source), saved);
  }

  private static SplitReader open(SequenceSource source, String saved) {
    Demand demand = SampleFiles.demand(true);
    return source.reads(demand).opener(demand).open(0, 1, saved);
  }

  private static RecordBatch nextOf(SplitReader reader) {
    RecordBatch batch = reader.next();
    while (batch == null) {
      batch = reader.next();
    }
    return batch;
  }

  private static List<Long> readResuming(boolean inNewProcess) throws Exception {
    var input = new SequenceReader.Input(new Counting(30_000), SampleFiles.CONTEXT, REPLAY, false);
    return readResuming(
        StreamReads.of("events", input, OPTIONS).getSource().split(1, OPTIONS).get(0),
        inNewProcess);
  }

  /** Closes the reader after every batch, and checks the promises about watermarks. */
  private static <M extends UnboundedSource.CheckpointMark> List<Long> readResuming(
      UnboundedSource<RecordBatch, M> split, boolean inNewProcess) throws IOException {
    List<Long> watermarks = new ArrayList<>();
    M mark = null;
    long announced = Event.OPEN_WATERMARK;
    while (true) {
      try (var reader =
          (inNewProcess ? SerializableUtils.clone(split) : split).createReader(OPTIONS, mark)) {
        boolean available = reader.start();
        while ((!available || reader.getCurrent().isEmpty())
            && reader.getWatermark().isBefore(BoundedWindow.TIMESTAMP_MAX_VALUE)) {
          available = reader.advance();
        }
        if (!available || reader.getCurrent().isEmpty()) {
          assertFalse(reader.advance());
          return watermarks;
        }
        assertEquals(announced, reader.getCurrentTimestamp().getMillis());
        assertEquals(announced, reader.getCurrent().events().get(0).watermark());
        reader.getCurrent().events().forEach(event -> watermarks.add(event.watermark()));
        announced = reader.getWatermark().getMillis();
        @SuppressWarnings("unchecked") // Beam's reader does not declare its mark's type.
        M taken = (M) reader.getCheckpointMark();
        mark = CoderUtils.clone(split.getCheckpointMarkCoder(), taken);
      }
    }
  }

  private static List<Long> expectedReplay(int count) {
    WatermarkTracker tracker = new WatermarkTracker(REPLAY.disorder());
    return LongStream.range(0, count)
        .map(time -> Math.max(Event.OPEN_WATERMARK, tracker.observe(time)))
        .boxed()
        .toList();
  }

  private static List<Event<Row>> run(Source source) {
    Pipeline pipeline = Pipeline.create();
    source
        .read(pipeline, "events", SampleFiles.demand(true))
        .events()
        .batches()
        .apply(ParDo.of(new ReceiveFn()));
    pipeline.run().waitUntilFinish();
    return RECEIVED.stream().sorted(Comparator.comparing(Event::position)).toList();
  }

  private static final class ReceiveFn extends DoFn<List<Event<Row>>, Void> {
    @ProcessElement
    public void process(@Element List<Event<Row>> batch) {
      RECEIVED.addAll(batch);
    }
  }

  /** Records of one byte, whose times count up from 0. */
  private record Counting(long size) implements Sequence {
    @Override
    public List<Mark> cuts(long bytes) {
      return LongStream.range(1, size / bytes)
          .mapToObj(piece -> new Mark(0, piece * bytes, 1))
          .toList();
    }

    @Override
    public PartOrigins origins() {
      return (part, line) -> "";
    }

    @Override
    public Cursor open(Mark from, Mark to) {
      OPENINGS.incrementAndGet();
      return new Cursor() {
        private long next = from.offset();

        @Override
        public Accepted next() {
          return next < size ? new Accepted(Row.of(Layout.of()), next++) : null;
        }

        @Override
        public boolean isReady() {
          return true;
        }

        @Override
        public int part() {
          return 0;
        }

        @Override
        public long line() {
          return next;
        }

        @Override
        public long hash() {
          return 0;
        }

        @Override
        public int size() {
          return 1;
        }

        @Override
        public Mark mark() {
          return new Mark(0, next, next + 1);
        }

        @Override
        public void close() {}
      };
    }
  }
}
