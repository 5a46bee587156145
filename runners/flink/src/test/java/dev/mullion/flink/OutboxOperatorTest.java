package dev.mullion.flink;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.is;
import static org.junit.Assert.assertThrows;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mullion.flow.MapBatches;
import dev.mullion.flow.Origins;
import dev.mullion.job.Parameters;
import dev.mullion.job.YamlFile;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.row.RowCoder;
import dev.mullion.run.Resumption;
import dev.mullion.sink.Feed;
import dev.mullion.sink.Result;
import dev.mullion.sink.ResultCoder;
import dev.mullion.sink.ResultIds;
import dev.mullion.sink.SinkContext;
import dev.mullion.sink.deliver.Undeliverable;
import dev.mullion.sink.rolling.RollingSink;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventStream;
import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.event.Timing;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.GenerateSequence;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.joda.time.Duration;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.junit.rules.Timeout;

/** Numbers go to a folder for each hundred. A file in a folder's place is an outage. */
public class OutboxOperatorTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final AtomicInteger READ = new AtomicInteger();

  /** The first comes at a random time within the interval. */
  private static final String NO_CHECKPOINT_SOON = "--checkpointingInterval=1000000000";

  /** The live source has the numbers below this. */
  private static volatile long arrived;

  private static final ScriptedSplits EVEN_AND_ODD =
      new ScriptedSplits(
          2,
          (split, watermark, justOpened) -> {
            long next = watermark < 0 ? split : watermark + 2;
            return next < arrived ? new ScriptedSplits.Move(List.of(next), next) : null;
          },
          split -> {});

  @Rule public final TemporaryFolder root = new TemporaryFolder();
  @Rule public final Timeout timeout = Timeout.seconds(300);

  private TunedFlink flink;

  @Test
  public void rowsThatAnOutageLeftInACheckpointAppearOnceAfterARescaleOrWithTheOtherDelivery()
      throws Exception {
    String first = failToPublish(0, "--parallelism=2");
    assertThat(visible(), is(empty()));

    arrived = 200;
    FlinkJob rescaled = live("exactly_once", "--parallelism=1", first);
    awaitVisible(rescaled, 200);
    rescaled.cancel();
    String second = failToPublish(2, "--parallelism=1", resuming(rescaled));
    assertThat(visible(), is(below(200)));

    FlinkJob atLeastOnce = live("at_least_once", "--parallelism=2", second);
    awaitVisible(atLeastOnce, 300);
    atLeastOnce.cancel();
    assertThat(visible(), is(below(300)));
  }

  @Test
  public void aJobThatStopsWithASavepointIsNotDoneUntilAllItsRowsAreVisible() throws Exception {
    arrived = 100;
    READ.set(0);
    FlinkJob job =
        start(Timing.Kind.LIVE, EVEN_AND_ODD::readInto, "exactly_once", NO_CHECKPOINT_SOON);
    while (READ.get() < arrived) {
      assertThat(job.waitUntilFinish(Duration.millis(50)).isTerminal(), is(false));
    }
    assertThat(Files.exists(out()), is(false));

    String stop = JSON.writeValueAsString(Map.of("targetDirectory", root.newFolder().toURI()));
    HttpClient.newHttpClient()
        .send(
            HttpRequest.newBuilder(job.dashboard().resolve("/jobs/" + job.id() + "/stop"))
                .version(HttpClient.Version.HTTP_1_1)
                .POST(HttpRequest.BodyPublishers.ofString(stop))
                .build(),
            HttpResponse.BodyHandlers.discarding());
    job.waitUntilFinish();

    assertThat(visible(), is(below(100)));
  }

  @Test
  public void aJobWhoseInputEndsIsNotDoneUntilAllItsRowsAreVisible() throws Exception {
    Function<Pipeline, EventStream<Row>> numbers =
        pipeline ->
            EventStream.of(
                pipeline.apply(GenerateSequence.from(0).to(1_000)).apply(ParDo.of(new AsEvent())),
                RowCoder.of(),
                Timing.of(Timing.Kind.REPLAY));

    start(Timing.Kind.REPLAY, numbers, "exactly_once", NO_CHECKPOINT_SOON).waitUntilFinish();

    assertThat(visible(), is(below(1_000)));
  }

  /** Returns the option that resumes from the checkpoint whose rows could not be published. */
  private String failToPublish(int hundred, String... options) throws IOException {
    Path outage = Files.createFile(Files.createDirectories(out()).resolve("p=" + hundred));
    arrived = 100L * (hundred + 1);
    FlinkJob job = live("exactly_once", options);
    assertThrows(Pipeline.PipelineExecutionException.class, job::waitUntilFinish);
    Files.delete(outage);
    return resuming(job);
  }

  private String resuming(FlinkJob ended) throws IOException {
    return "--savepointPath=" + flink.retainedCheckpoint(ended).orElseThrow();
  }

  private FlinkJob live(String delivery, String... options) {
    String[] all =
        Stream.concat(Stream.of(options), Stream.of("--checkpointingInterval=200"))
            .toArray(String[]::new);
    return start(Timing.Kind.LIVE, EVEN_AND_ODD::readInto, delivery, all);
  }

  private FlinkJob start(
      Timing.Kind kind,
      Function<Pipeline, EventStream<Row>> source,
      String delivery,
      String... arguments) {
    FlinkPipelineOptions options =
        PipelineOptionsFactory.fromArgs(arguments).as(FlinkPipelineOptions.class);
    options.setJobName("numbers");
    options.setNumberOfExecutionRetries(0);
    options.setStateBackendStoragePath(root.getRoot() + "/checkpoints");
    flink = TunedFlink.of(options, kind);
    Pipeline pipeline = Pipeline.create(options);
    EventStream<Result> results =
        source
            .apply(pipeline)
            .apply("Rows", MapBatches.eachInto(ResultCoder.of(), OutboxOperatorTest::resultOf));
    Feed feed =
        new Feed("in", List.of("n", "p"), false, List.of(), Feed.Panes.SINGLE, false, new Ids());
    sink(delivery)
        .writeOrReject(
            results, new Undeliverable("out", feed, new Origins(List.of()), ZoneOffset.UTC));
    // As under flink run with a savepoint that only the cluster reads: the workers do the checking.
    return flink.submit(pipeline, null, new Outboxes(options, false, new Resumption.Unread()));
  }

  private RollingSink sink(String delivery) {
    Parameters none = new Parameters(Map.of(), name -> null);
    String entry =
        "{file: %s, partition_by: {p: p}, retry_for: 100ms, delivery: %s}"
            .formatted(out(), delivery);
    return new RollingSink(
        YamlFile.parse(entry, Path.of("job.yaml"), none).settings(),
        new SinkContext(ZoneOffset.UTC, true, false, none.redactor()));
  }

  private static Event<Result> resultOf(Event<Row> event) {
    READ.incrementAndGet();
    BigDecimal hundred = BigDecimal.valueOf(event.time() / 100);
    return event.withValue(
        Result.of(Row.of(Layout.of("n", "p"), BigDecimal.valueOf(event.time()), hundred)));
  }

  private void awaitVisible(FlinkJob job, int rows) throws IOException {
    while (visible().size() < rows) {
      assertThat(job.waitUntilFinish(Duration.millis(50)).isTerminal(), is(false));
    }
  }

  private List<Long> visible() throws IOException {
    List<Long> numbers = new ArrayList<>();
    for (var partition : out().toFile().listFiles((folder, name) -> name.startsWith("p="))) {
      for (var file : partition.listFiles()) {
        for (String line : Files.readAllLines(file.toPath())) {
          numbers.add(JSON.readTree(line).path("n").asLong());
        }
      }
    }
    return numbers.stream().sorted().toList();
  }

  private Path out() {
    return root.getRoot().toPath().resolve("out");
  }

  private static List<Long> below(long end) {
    return LongStream.range(0, end).boxed().toList();
  }

  private static final class AsEvent extends DoFn<Long, List<Event<Row>>> {
    @ProcessElement
    public void wrap(@Element Long n, OutputReceiver<List<Event<Row>>> out) {
      out.output(List.of(Event.live(Row.of(Layout.of()), n, Position.of(0, n))));
    }
  }

  private static final class Ids implements ResultIds {
    @Override
    public String of(Position position) {
      return String.valueOf(position.offset());
    }

    @Override
    public Session sessionOf(Position position) {
      throw new UnsupportedOperationException();
    }
  }
}
