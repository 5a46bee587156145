package dev.mullion.source.read;

import java.util.List;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.io.UnboundedSource;
import org.apache.beam.sdk.options.PipelineOptions;
import org.jspecify.annotations.Nullable;

/**
 * One split of a stream, as Beam's source. It is unbounded even if the stream ends, because a
 * bounded source sends no watermark until then, and so would keep every window open.
 *
 * <p>Flink's checkpoints hold each split as a serialized Java object, and a restored job reads with
 * that object, not with its own. Settings in a split would therefore put passwords into savepoints,
 * and keep a resumed job on its old brokers, lag and fields. So a split holds only its source's
 * name and its number, and finds the settings through the {@link WholeSource}.
 */
public class SourceSplit extends UnboundedSource<RecordBatch, SplitMark> {
  /** Savepoints hold this class's name and fields. */
  private static final long serialVersionUID = 1;

  private final String name;
  private final int number;
  private final int count;

  /**
   * The DirectRunner closes Beam's reader every few bundles, and asks this object for another. A
   * socket or a pipe would not survive that, so there the input stays open and waits here.
   */
  private transient @Nullable SplitReader parked;

  /** The split with this {@code number}, from 0, of the {@code count} that the source has. */
  public SourceSplit(String name, int number, int count) {
    this.name = name;
    this.number = number;
    this.count = count;
  }

  String name() {
    return name;
  }

  int number() {
    return number;
  }

  SplitReader open(PipelineOptions options, @Nullable String saved) {
    SplitReader reader = WholeSource.openerOf(name, options).open(number, count, saved);
    return AlignedReader.around(reader, name, number, count, options);
  }

  void park(SplitReader reader) {
    parked = reader;
  }

  @Nullable SplitReader unpark() {
    SplitReader reader = parked;
    parked = null;
    return reader;
  }

  @Override
  public List<SourceSplit> split(int wanted, PipelineOptions options) {
    return List.of(this);
  }

  @Override
  public UnboundedReader<RecordBatch> createReader(
      PipelineOptions options, @Nullable SplitMark mark) {
    return new BeamReader(this, options, mark);
  }

  /** A reader that goes on from what a {@link SplitReader} saved. */
  public UnboundedReader<RecordBatch> resume(PipelineOptions options, String saved, boolean ended) {
    return createReader(options, new SplitMark(saved, ended, null));
  }

  @Override
  public Coder<SplitMark> getCheckpointMarkCoder() {
    return new SplitMark.MarkCoder();
  }

  @Override
  public Coder<RecordBatch> getOutputCoder() {
    return RecordBatch.CODER;
  }
}
