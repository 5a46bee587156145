package dev.mullion.source.read;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.beam.sdk.coders.AtomicCoder;
import org.apache.beam.sdk.coders.BooleanCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderException;
import org.apache.beam.sdk.coders.NullableCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.io.UnboundedSource;
import org.jspecify.annotations.Nullable;

/**
 * How far a split has been read.
 *
 * @param saved what its reader saved, or null if it was never opened
 * @param ended whether its watermark has passed all times, so that it must never be read again
 * @param reader who is told when the checkpoint is complete; not encoded
 */
record SplitMark(@Nullable String saved, boolean ended, @Nullable SplitReader reader)
    implements UnboundedSource.CheckpointMark {

  @Override
  public void finalizeCheckpoint() {
    if (reader != null && saved != null) {
      reader.checkpointed(saved);
    }
  }

  /** Savepoints hold this encoding. */
  static final class MarkCoder extends AtomicCoder<SplitMark> {
    private static final long serialVersionUID = 1;

    private static final int VERSION = 1;
    private static final Coder<String> TEXT = NullableCoder.of(StringUtf8Coder.of());

    @Override
    public void encode(SplitMark mark, OutputStream out) throws IOException {
      out.write(VERSION);
      TEXT.encode(mark.saved, out);
      BooleanCoder.of().encode(mark.ended, out);
    }

    @Override
    public SplitMark decode(InputStream in) throws IOException {
      if (in.read() != VERSION) {
        throw new CoderException("another release of Mullion saved this source's position");
      }
      return new SplitMark(TEXT.decode(in), BooleanCoder.of().decode(in), null);
    }
  }
}
