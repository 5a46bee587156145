package dev.mullion.source.read;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Optional;
import org.apache.beam.sdk.io.Source;
import org.jspecify.annotations.Nullable;

/** Reads what a checkpoint holds for a split of a stream, without running the job. */
public final class SavedSplits {
  private SavedSplits() {}

  /**
   * The name of the job's source that {@code split} reads; empty if it is no {@link SourceSplit}.
   */
  public static Optional<String> sourceName(Source<?> split) {
    return split instanceof SourceSplit ours ? Optional.of(ours.name()) : Optional.empty();
  }

  /**
   * What the split's {@link SplitReader#save} gave, or null if the split was never opened.
   *
   * @param mark the split's checkpoint mark, as its source's coder wrote it
   * @throws IOException if the bytes are not a mark that this release reads
   */
  public static @Nullable String savedText(byte[] mark) throws IOException {
    return new SplitMark.MarkCoder().decode(new ByteArrayInputStream(mark)).saved();
  }
}
