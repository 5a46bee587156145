package dev.mullion.source.live;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Optional;
import org.apache.beam.sdk.io.Source;
import org.jspecify.annotations.Nullable;

/** Reads what a checkpoint holds for a share of a live source, without running the job. */
public final class SavedShares {
  private SavedShares() {}

  /** The name of the job's source that {@code share} reads; empty if it is not a live one. */
  public static Optional<String> sourceName(Source<?> share) {
    return share instanceof TapSource live ? Optional.of(live.name()) : Optional.empty();
  }

  /**
   * What the share's {@link Tap#save} gave, or null if the share was never opened.
   *
   * @param mark the share's checkpoint mark, as its source's coder wrote it
   * @throws IOException if the bytes are not a mark that this release reads
   */
  public static @Nullable String savedText(byte[] mark) throws IOException {
    return new TapMark.MarkCoder().decode(new ByteArrayInputStream(mark)).saved();
  }
}
