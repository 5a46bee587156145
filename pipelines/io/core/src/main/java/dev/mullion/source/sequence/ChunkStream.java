package dev.mullion.source.sequence;

import dev.mullion.source.SourceContext;
import dev.mullion.source.read.RecordBatch;
import dev.mullion.source.read.SourceSplit;
import dev.mullion.time.WatermarkTracker;
import java.io.Serializable;
import java.util.List;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.io.UnboundedSource;
import org.apache.beam.sdk.options.PipelineOptions;
import org.jspecify.annotations.Nullable;

/**
 * Format 1: a replay, which a savepoint holds whole. Its reader is that of a {@link SourceSplit},
 * which reads with the job's own settings, and which the next checkpoint holds in its place.
 */
final class ChunkStream extends UnboundedSource<RecordBatch, ChunkStream.Progress> {
  private static final long serialVersionUID = 1;

  /** Its checkpoint. */
  record Progress(Mark mark, WatermarkTracker.State watermark)
      implements CheckpointMark, Serializable {
    @Override
    public void finalizeCheckpoint() {}
  }

  /** Never read from. It gives the names of its files, or the settings of its generated orders. */
  private final Sequence sequence;

  private final SourceContext source;

  ChunkStream(Sequence sequence, SourceContext source) {
    this.sequence = sequence;
    this.source = source;
  }

  @Override
  public List<ChunkStream> split(int wanted, PipelineOptions options) {
    return List.of(this);
  }

  @Override
  public UnboundedReader<RecordBatch> createReader(
      PipelineOptions options, @Nullable Progress progress) {
    Mark mark = progress == null ? Mark.START : progress.mark();
    SavedSequence saved =
        new SavedSequence(
            new Bookmark(mark, null),
            progress == null ? WatermarkTracker.State.INITIAL : progress.watermark(),
            SavedSequence.stateOf(sequence),
            SavedSequence.fileNameOf(sequence, mark.part()),
            /* plainIds= */ true);
    return new SourceSplit(source.name(), 0, 1)
        .resume(options, saved.toJson(), mark.equals(Mark.END));
  }

  @Override
  public Coder<Progress> getCheckpointMarkCoder() {
    return SerializableCoder.of(Progress.class);
  }
}
