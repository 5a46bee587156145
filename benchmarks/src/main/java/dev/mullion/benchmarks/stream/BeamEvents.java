package dev.mullion.benchmarks.stream;

import dev.mullion.benchmarks.harness.Trial;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventStream;
import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.event.Timing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.io.Read;
import org.apache.beam.sdk.io.UnboundedSource;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The {@link EventFeed} as an ordinary unbounded collection, with one Beam element for each event.
 */
public final class BeamEvents {
  private BeamEvents() {}

  public static PCollection<KV<Long, Long>> read(Pipeline pipeline, Events events) {
    return pipeline
        .apply("Blocks", Read.from(new Blocks(events)))
        .apply("Events", ParDo.of(new Expand(events)))
        .setCoder(KvCoder.of(VarLongCoder.of(), VarLongCoder.of()));
  }

  /** The same events with one Beam element for each block, as a job file's sources give them. */
  public static EventStream<KV<Long, Long>> readBatches(Pipeline pipeline, Events events) {
    return EventStream.of(
        pipeline
            .apply("Blocks", Read.from(new Blocks(events)))
            .apply("Events", ParDo.of(new ExpandToBatch(events))),
        KvCoder.of(VarLongCoder.of(), VarLongCoder.of()),
        Timing.of(Timing.Kind.LIVE));
  }

  private static final class ExpandToBatch extends DoFn<Long, List<Event<KV<Long, Long>>>> {
    private final Events events;

    ExpandToBatch(Events events) {
      this.events = events;
    }

    @ProcessElement
    public void process(ProcessContext context) {
      List<Event<KV<Long, Long>>> batch = new ArrayList<>(Events.BLOCK);
      events.generate(
          context.element(),
          (key, value, time) -> batch.add(Event.live(KV.of(key, value), time, Position.NONE)));
      context.output(batch);
    }
  }

  private static final class Expand extends DoFn<Long, KV<Long, Long>> {
    private final Events events;

    Expand(Events events) {
      this.events = events;
    }

    @ProcessElement
    public void process(ProcessContext context) {
      events.generate(
          context.element(),
          (key, value, time) ->
              context.outputWithTimestamp(KV.of(key, value), Instant.ofEpochMilli(time)));
    }
  }

  /** A run that fails is not restarted, so there is no position to save. */
  private enum NoMark implements UnboundedSource.CheckpointMark {
    INSTANCE;

    @Override
    public void finalizeCheckpoint() {}
  }

  private static final class Blocks extends UnboundedSource<Long, NoMark> {
    private final Events events;

    Blocks(Events events) {
      this.events = events;
    }

    @Override
    public List<Blocks> split(int desiredSplits, PipelineOptions options) {
      return Collections.nCopies(Trial.PARALLELISM, this);
    }

    @Override
    public UnboundedReader<Long> createReader(PipelineOptions options, @Nullable NoMark mark) {
      return new BlockReader(this);
    }

    @Override
    public Coder<NoMark> getCheckpointMarkCoder() {
      return SerializableCoder.of(NoMark.class);
    }

    @Override
    public Coder<Long> getOutputCoder() {
      return VarLongCoder.of();
    }
  }

  private static final class BlockReader extends UnboundedSource.UnboundedReader<Long> {
    private final Blocks source;
    private long block;

    BlockReader(Blocks source) {
      this.source = source;
    }

    @Override
    public boolean start() {
      return advance();
    }

    @Override
    public boolean advance() {
      block = EventFeed.take();
      return block != EventFeed.END;
    }

    @Override
    public Long getCurrent() {
      return block;
    }

    @Override
    public Instant getCurrentTimestamp() {
      return Instant.ofEpochMilli(source.events.startOf(block));
    }

    @Override
    public Instant getWatermark() {
      return block == EventFeed.END ? BoundedWindow.TIMESTAMP_MAX_VALUE : getCurrentTimestamp();
    }

    @Override
    public NoMark getCheckpointMark() {
      return NoMark.INSTANCE;
    }

    @Override
    public Blocks getCurrentSource() {
      return source;
    }

    @Override
    public void close() {}
  }
}
