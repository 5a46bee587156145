package dev.mullion.local;

import java.io.Closeable;
import java.io.IOException;
import org.apache.beam.sdk.io.Source;
import org.apache.beam.sdk.io.UnboundedSource.UnboundedReader;
import org.apache.beam.sdk.values.WindowedValues;

/** Reads a split of either kind of source. */
final class SourceReader implements Closeable {
  private final Source.Reader<?> reader;
  private final LocalOperator output;
  private boolean started;
  private long watermark = Watermarks.START;

  SourceReader(Source.Reader<?> reader, LocalOperator output) {
    this.reader = reader;
    this.output = output;
  }

  /** Returns whether there was an element. */
  boolean emitNext() throws IOException {
    boolean found = started ? reader.advance() : reader.start();
    started = true;
    if (found) {
      output.accept(
          WindowedValues.timestampedValueInGlobalWindow(
              reader.getCurrent(), reader.getCurrentTimestamp()));
    }
    if (reader instanceof UnboundedReader<?> unbounded) {
      watermark =
          Math.max(watermark, Math.min(unbounded.getWatermark().getMillis(), Watermarks.END));
    } else if (!found) {
      watermark = Watermarks.END;
    }
    return found;
  }

  long watermark() {
    return watermark;
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
