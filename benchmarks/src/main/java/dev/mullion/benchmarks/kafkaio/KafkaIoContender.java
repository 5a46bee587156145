package dev.mullion.benchmarks.kafkaio;

import static org.joda.time.Duration.standardMinutes;

import dev.mullion.benchmarks.harness.Backend;
import dev.mullion.benchmarks.harness.Contender;
import dev.mullion.benchmarks.harness.Measurement;
import dev.mullion.benchmarks.harness.Memory;
import dev.mullion.benchmarks.harness.Trial;
import dev.mullion.benchmarks.stream.BackgroundJob;
import dev.mullion.benchmarks.stream.mullion.MullionPipeline;
import dev.mullion.benchmarks.stream.peers.StockBeamEngine;
import dev.mullion.flink.TunedFlink;
import dev.mullion.transforms.Aggregate;
import dev.mullion.transforms.PlainResults;
import dev.mullion.transforms.event.Timing;
import dev.mullion.transforms.schema.FieldAggregate;
import dev.mullion.transforms.schema.GroupRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.schemas.transforms.Group;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.transforms.windowing.FixedWindows;
import org.apache.beam.sdk.transforms.windowing.SlidingWindows;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.Row;

/**
 * Measures how fast a pipeline on embedded Flink works through a topic's backlog, in records a
 * second. A run is bounded by time, or by the topic if that ends first.
 *
 * @param minutes the size of the windows, which end every minute
 */
public record KafkaIoContender(String name, Grouper grouper, int minutes) implements Contender {
  private static final double WARM_UP_SECONDS = 20;
  private static final int WINDOWS_TO_COMPARE = 2;

  /** Who makes the windows and sums. */
  public enum Grouper {
    MULLION,
    /** With Beam's metrics left on, which its Flink runner publishes after every record. */
    MULLION_WITH_METRICS,
    BEAM
  }

  @Override
  public Object question() {
    return minutes;
  }

  @Override
  public Measurement measure(Trial run) throws Exception {
    Files.writeString(addressFile(run), ChargeTopic.prepare(run));
    return run.forkAndCollect();
  }

  @Override
  public void runHere(Trial run) throws Exception {
    // KafkaIO saves its offsets with Avro, which writes only the classes that it is told to trust.
    System.setProperty(
        "org.apache.avro.SERIALIZABLE_PACKAGES", "org.apache.beam.sdk.io.kafka,java.util");
    String brokers = Files.readString(addressFile(run));
    var job =
        new BackgroundJob(
            () ->
                (grouper == Grouper.BEAM ? runBeam(brokers, run) : runMullion(brokers, run))
                    .waitUntilFinish());
    long records = ChargeTopic.records(run);
    job.await(() -> ChargeTopic.recordsRead() > 0);
    readOn(job, WARM_UP_SECONDS, records / 2);

    long from = ChargeTopic.recordsRead();
    // Near the end one reader may have run out, and the other would be measured alone.
    double seconds = readOn(job, run.settings().seconds(), records * 9 / 10);
    double perSecond = (ChargeTopic.recordsRead() - from) / seconds;

    job.await(() -> WindowDigestFn.finished().spans().size() >= WINDOWS_TO_COMPARE);
    String remark =
        seconds < run.settings().seconds() / 2
            ? "the topic lasted only %.1f s; raise --scale".formatted(seconds)
            : "";
    run.report(new Measurement(perSecond, WindowDigestFn.finished(), Memory.ofThisJvm(), remark));
  }

  /** Waits for so long or until so many records are read, and returns the seconds that it took. */
  private static double readOn(BackgroundJob job, double seconds, long records) throws Exception {
    long startedAt = System.nanoTime();
    job.await(
        () ->
            System.nanoTime() - startedAt >= seconds * 1e9 || ChargeTopic.recordsRead() >= records);
    return (System.nanoTime() - startedAt) / 1e9;
  }

  private PipelineResult runMullion(String brokers, Trial run) throws IOException {
    FlinkPipelineOptions options = PipelineOptionsFactory.as(FlinkPipelineOptions.class);
    options.setFlinkConfDir(Backend.HEAP.writeConfDir(run).toString());
    options.setDisableMetrics(grouper != Grouper.MULLION_WITH_METRICS);
    TunedFlink flink = TunedFlink.of(options, Timing.Kind.LIVE);
    Pipeline pipeline = Pipeline.create(options);
    Aggregate windows =
        minutes == 1
            ? Aggregate.fixed(standardMinutes(1))
            : Aggregate.sliding(standardMinutes(minutes)).every(standardMinutes(1));
    PlainResults<Row, Row> results =
        ChargeTopic.read(pipeline, brokers)
            .apply(
                "Sum",
                GroupRows.over(windows)
                    .byFieldNames("card")
                    .aggregate(FieldAggregate.sum("cents"), "spend"));
    results.finals().apply("Sink", ParDo.of(new WindowDigestFn(row -> row, row -> row)));
    MullionPipeline.refuse(results.late());
    return flink.run(pipeline);
  }

  private PipelineResult runBeam(String brokers, Trial run) throws IOException {
    Pipeline pipeline = Pipeline.create(StockBeamEngine.options(Backend.HEAP, run));
    ChargeTopic.read(pipeline, brokers)
        .apply(
            minutes == 1
                ? Window.<Charge>into(FixedWindows.of(standardMinutes(1)))
                : Window.<Charge>into(
                    SlidingWindows.of(standardMinutes(minutes)).every(standardMinutes(1))))
        .apply(
            "Sum",
            Group.<Charge>byFieldNames("card").aggregateField("cents", Sum.ofLongs(), "spend"))
        .apply(
            "Sink",
            ParDo.of(new WindowDigestFn(row -> row.getValue("key"), row -> row.getValue("value"))));
    return pipeline.run();
  }

  private static Path addressFile(Trial run) {
    return run.scratch().resolve("brokers.txt");
  }
}
