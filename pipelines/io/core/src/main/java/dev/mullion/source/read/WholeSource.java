package dev.mullion.source.read;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.beam.sdk.options.PipelineOptions;

/** A stream and its settings before it is split. Every worker gets it, and no checkpoint does. */
final class WholeSource extends SourceSplit {
  private static final long serialVersionUID = 1;

  /**
   * Flink leaves no other way from a restored split to the job's settings. It hands the split only
   * the pipeline's options, and it shows those on its dashboard, so they can hold no password.
   */
  private static final Map<String, SplitReader.Opener> OPENERS = new ConcurrentHashMap<>();

  private final String key;
  private final SplitReader.Opener opener;

  WholeSource(String name, SplitReader.Opener opener, PipelineOptions options) {
    super(name, 0, 1);
    this.key = keyOf(name, options);
    this.opener = opener;
    OPENERS.put(key, opener);
  }

  static SplitReader.Opener openerOf(String name, PipelineOptions options) {
    return requireNonNull(OPENERS.get(keyOf(name, options)), name);
  }

  /** Tells a source from those of other jobs in the process. */
  private static String keyOf(String name, PipelineOptions options) {
    return options.getJobName() + "/" + options.getOptionsId() + "/" + name;
  }

  @Override
  public List<SourceSplit> split(int wanted, PipelineOptions options) {
    int count = opener.splits(wanted);
    return IntStream.range(0, count).mapToObj(i -> new SourceSplit(name(), i, count)).toList();
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    OPENERS.put(key, opener);
  }
}
