package dev.mullion.flink;

import dev.mullion.row.Row;
import dev.mullion.source.read.RecordBatch;
import dev.mullion.source.read.SplitReader;
import dev.mullion.source.read.StreamReads;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventStream;
import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.event.Timing;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.Pipeline;
import org.jspecify.annotations.Nullable;

/** A live source whose splits play a script. A checkpoint keeps each split's watermark. */
record ScriptedSplits(int count, Script script, Opening opening) implements SplitReader.Opener {
  /** What the splits do. */
  interface Script extends Serializable {
    /** Asked again and again; null if nothing has arrived. */
    @Nullable Move next(int split, long watermark, boolean justOpened);
  }

  /** Called before a restored split opens. It may block, as a slow broker would. */
  interface Opening extends Serializable {
    void await(int split);
  }

  /** Events at these times, each its own key, and then the watermark. */
  record Move(List<Long> times, long watermark) {}

  EventStream<Row> readInto(Pipeline pipeline) {
    return StreamReads.into(pipeline, "Read", "script", this, Timing.of(Timing.Kind.LIVE)).events();
  }

  @Override
  public int splits(int wanted) {
    return count;
  }

  @Override
  public SplitReader open(int split, int splits, @Nullable String saved) {
    if (saved != null) {
      opening.await(split);
    }
    return new SplitReader() {
      private long watermark = saved == null ? Event.MIN_TIME : Long.parseLong(saved);
      private boolean justOpened = true;

      @Override
      public @Nullable RecordBatch next() {
        Move move = script.next(split, watermark, justOpened);
        justOpened = false;
        if (move == null) {
          return null;
        }
        watermark = move.watermark();
        RecordBatch batch = new RecordBatch();
        for (long time : move.times()) {
          Row row = Row.fromMap(Map.of("key", "k" + time));
          batch.events().add(Event.live(row, time, Position.of(split, time)));
        }
        return batch;
      }

      @Override
      public long watermark() {
        return watermark;
      }

      @Override
      public String save() {
        return Long.toString(watermark);
      }

      @Override
      public void close() {}
    };
  }
}
