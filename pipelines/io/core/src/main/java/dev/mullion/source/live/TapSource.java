package dev.mullion.source.live;

import static java.util.Objects.requireNonNull;

import dev.mullion.source.read.RecordBatch;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.io.UnboundedSource;
import org.apache.beam.sdk.options.PipelineOptions;
import org.jspecify.annotations.Nullable;

/**
 * A live input, or one share of it, as Beam's source.
 *
 * <p>Flink's checkpoints hold each share as a serialized Java object, and a restored job reads with
 * that object, not with its own. Settings in a share would therefore put passwords into savepoints,
 * and keep a resumed job on its old brokers, lag and fields. So a share holds only its name and
 * number. The settings ride in the whole source, which every worker gets with the job, and which
 * leaves them in {@link #OPENERS} as it arrives.
 */
final class TapSource extends UnboundedSource<RecordBatch, TapMark> {
  /** Savepoints hold this class's name and fields. */
  private static final long serialVersionUID = 1;

  private static final Map<String, Tap.Opener> OPENERS = new ConcurrentHashMap<>();

  private final String name;
  private final int share;
  private final int shares;
  private final @Nullable String key;
  private final Tap.@Nullable Opener opener;

  TapSource(String name, Tap.Opener opener, PipelineOptions options) {
    this.name = name;
    this.share = 0;
    this.shares = 1;
    this.key = key(options);
    this.opener = opener;
    OPENERS.put(key, opener);
  }

  private TapSource(String name, int share, int shares) {
    this.name = name;
    this.share = share;
    this.shares = shares;
    this.key = null;
    this.opener = null;
  }

  String name() {
    return name;
  }

  int share() {
    return share;
  }

  /** Tells this source from those of other jobs in the process. */
  String key(PipelineOptions options) {
    return options.getJobName() + "/" + options.getOptionsId() + "/" + name;
  }

  Tap open(PipelineOptions options, @Nullable String saved) {
    return requireNonNull(OPENERS.get(key(options)), name).open(share, shares, saved);
  }

  @Override
  public List<TapSource> split(int wanted, PipelineOptions options) {
    if (opener == null) {
      return List.of(this);
    }
    int count = opener.shares(wanted);
    return IntStream.range(0, count).mapToObj(i -> new TapSource(name, i, count)).toList();
  }

  @Override
  public UnboundedReader<RecordBatch> createReader(
      PipelineOptions options, @Nullable TapMark mark) {
    return new TapReader(this, options, mark);
  }

  @Override
  public Coder<TapMark> getCheckpointMarkCoder() {
    return new TapMark.MarkCoder();
  }

  @Override
  public Coder<RecordBatch> getOutputCoder() {
    return RecordBatch.CODER;
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    if (key != null && opener != null) {
      OPENERS.put(key, opener);
    }
  }
}
