package dev.mullion.benchmarks.stream.peers;

import dev.mullion.benchmarks.stream.EventFeed;
import dev.mullion.benchmarks.stream.Events;
import java.io.Serializable;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource.NumberSequenceSplit;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The {@link EventFeed} as a Flink source, with a watermark at each block. */
final class FlinkEvents {
  /** Makes the record that a job wants for an event. */
  @FunctionalInterface
  interface RecordMaker<T> extends Serializable {
    T make(long key, long value, long time);
  }

  private FlinkEvents() {}

  static <T> DataStreamSource<T> read(
      StreamExecutionEnvironment env,
      Events events,
      TypeInformation<T> type,
      RecordMaker<T> maker) {
    return env.fromSource(
        new Blocks<>(events, type, maker), WatermarkStrategy.noWatermarks(), "events");
  }

  /** Borrows the generator source's splits and enumerator, and replaces its reader. */
  private static final class Blocks<T> extends DataGeneratorSource<T> {
    private final Events events;
    private final RecordMaker<T> maker;

    Blocks(Events events, TypeInformation<T> type, RecordMaker<T> maker) {
      super(index -> maker.make(0, 0, 0), Long.MAX_VALUE, type);
      this.events = events;
      this.maker = maker;
    }

    @Override
    public SourceReader<T, NumberSequenceSplit> createReader(SourceReaderContext context) {
      return new BlockReader<>(events, maker);
    }
  }

  private record BlockReader<T>(Events events, RecordMaker<T> maker)
      implements SourceReader<T, NumberSequenceSplit> {
    @Override
    public InputStatus pollNext(ReaderOutput<T> out) {
      long block = EventFeed.take();
      if (block == EventFeed.END) {
        return InputStatus.END_OF_INPUT;
      }
      // Flink's watermark excludes its own instant; Beam's does not.
      out.emitWatermark(new Watermark(events.startOf(block) - 1));
      events.generate(block, (key, value, time) -> out.collect(maker.make(key, value, time), time));
      return InputStatus.MORE_AVAILABLE;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
      return CompletableFuture.completedFuture(null);
    }

    @Override
    public List<NumberSequenceSplit> snapshotState(long checkpointId) {
      return List.of();
    }

    @Override
    public void start() {}

    @Override
    public void addSplits(List<NumberSequenceSplit> splits) {}

    @Override
    public void notifyNoMoreSplits() {}

    @Override
    public void close() {}
  }
}
