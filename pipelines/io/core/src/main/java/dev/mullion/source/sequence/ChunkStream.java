package dev.mullion.source.sequence;

import dev.mullion.job.Redactor;
import dev.mullion.source.SourceContext;
import dev.mullion.source.read.RecordBatch;
import dev.mullion.time.WatermarkTracker;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.io.UnboundedSource;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A sequence as a stream, read in order by one worker. It is an unbounded source even if it ends,
 * because a bounded one sends no watermark until then, and so would keep every window open.
 */
final class ChunkStream extends UnboundedSource<RecordBatch, ChunkStream.Progress> {
  private static final long serialVersionUID = 1;

  /**
   * What closed readers left open. The DirectRunner closes and resumes a reader every few bundles;
   * to start afresh would unzip a file from its beginning each time, and lose what a pipe had sent.
   */
  private static final Map<UUID, ChunkQueue> PARKED = new ConcurrentHashMap<>();

  /** A checkpoint. */
  record Progress(Mark mark, WatermarkTracker.State watermark)
      implements CheckpointMark, Serializable {
    @Override
    public void finalizeCheckpoint() {}
  }

  private final UUID id = UUID.randomUUID();
  private final Sequence sequence;
  private final SourceContext source;
  private final Reading reading;

  /** A restored job reads with the object that was saved, and so goes on making the same ids. */
  private final boolean fingerprinted;

  ChunkStream(Sequence sequence, SourceContext source, Reading reading, boolean fingerprinted) {
    this.sequence = sequence;
    // Checkpoints hold this object, and a redactor holds the job's secrets.
    this.source = new SourceContext(source.name(), source.index(), source.zone(), new Redactor());
    this.fingerprinted = fingerprinted;
    this.reading = reading;
  }

  @Override
  public List<ChunkStream> split(int desiredSplits, PipelineOptions options) {
    return List.of(this);
  }

  @Override
  public UnboundedReader<RecordBatch> createReader(
      PipelineOptions options, @Nullable Progress progress) {
    return new Reader(
        progress != null ? progress : new Progress(Mark.START, WatermarkTracker.State.INITIAL));
  }

  @Override
  public Coder<Progress> getCheckpointMarkCoder() {
    return SerializableCoder.of(Progress.class);
  }

  @Override
  public Coder<RecordBatch> getOutputCoder() {
    return RecordBatch.CODER;
  }

  private ChunkQueue resume(Mark mark) {
    ChunkQueue parked = PARKED.remove(id);
    if (parked != null) {
      if (parked.mark().equals(mark)) {
        return parked;
      }
      parked.abandon();
    }
    return new ChunkQueue(
        new ReadAhead(sequence, source, fingerprinted, mark), /* isPipe= */ sequence.size() == 0);
  }

  private final class Reader extends UnboundedReader<RecordBatch> {
    private final ChunkQueue input;
    private final Stamper stamper;
    private @Nullable RecordBatch current;
    private long watermarkBeforeCurrent;
    private boolean closed;

    Reader(Progress progress) {
      input = resume(progress.mark());
      stamper = new Stamper(reading, progress.watermark());
    }

    @Override
    public boolean start() {
      return advance();
    }

    @Override
    public boolean advance() {
      RecordBatch chunk = hasEnded() ? null : input.poll(stamper::needsMore).orElse(null);
      if (chunk == null || chunk.isEmpty()) {
        return false;
      }
      watermarkBeforeCurrent = stamper.watermark();
      current = new RecordBatch(stamper.stamp(chunk.events(), input.following()), chunk.rejected());
      return true;
    }

    @Override
    public RecordBatch getCurrent() {
      if (current == null) {
        throw new NoSuchElementException();
      }
      return current;
    }

    @Override
    public Instant getCurrentTimestamp() {
      return Instant.ofEpochMilli(watermarkBeforeCurrent);
    }

    @Override
    public Instant getWatermark() {
      return hasEnded()
          ? BoundedWindow.TIMESTAMP_MAX_VALUE
          : Instant.ofEpochMilli(stamper.watermark());
    }

    @Override
    public Progress getCheckpointMark() {
      return new Progress(input.mark(), stamper.state());
    }

    @Override
    public ChunkStream getCurrentSource() {
      return ChunkStream.this;
    }

    @Override
    public void close() {
      if (closed) {
        return;
      }
      closed = true;
      ChunkQueue unwanted = input.hasMore() ? PARKED.put(id, input) : input;
      if (unwanted != null) {
        unwanted.abandon();
      }
    }

    private boolean hasEnded() {
      return input.mark().equals(Mark.END);
    }
  }
}
