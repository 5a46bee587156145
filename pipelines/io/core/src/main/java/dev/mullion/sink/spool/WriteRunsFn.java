package dev.mullion.sink.spool;

import dev.mullion.format.LineBuffer;
import dev.mullion.format.RowEncoding;
import dev.mullion.job.RunException;
import dev.mullion.row.BadValueException;
import dev.mullion.row.KeyFields;
import dev.mullion.sink.Result;
import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.values.KV;

/** Writes each bundle's rows as runs of bounded size, and emits the runs' names under one key. */
final class WriteRunsFn extends DoFn<List<Event<Result>>, KV<String, String>> {
  private static final long RUN_BYTES = 24 << 20;

  /** What the heap holds for a line besides its text. */
  private static final int LINE_OVERHEAD_BYTES = 120;

  private final Spool spool;
  private final RowEncoding encoding;
  private final Spool.Partitioner partitioner;
  private final KeyFields keyFields;

  private transient List<SpooledRow> lines;
  private transient List<String> runs;
  private transient long heldBytes;

  WriteRunsFn(
      Spool spool, RowEncoding encoding, KeyFields keyFields, Spool.Partitioner partitioner) {
    this.spool = spool;
    this.encoding = encoding;
    this.partitioner = partitioner;
    this.keyFields = keyFields;
  }

  @StartBundle
  public void startBundle() {
    lines = new ArrayList<>();
    runs = new ArrayList<>();
    heldBytes = 0;
  }

  @ProcessElement
  public void process(@Element List<Event<Result>> batch) throws IOException {
    LineBuffer buffer = new LineBuffer();
    for (Event<Result> event : batch) {
      SpooledRow line = SpooledRow.of(event, partitionOf(event), keyFields, encoding, buffer);
      lines.add(line);
      heldBytes += line.bytes.length + LINE_OVERHEAD_BYTES;
      if (heldBytes >= RUN_BYTES) {
        writeRun();
      }
    }
  }

  @FinishBundle
  public void finishBundle(FinishBundleContext context) {
    if (!lines.isEmpty()) {
      writeRun();
    }
    for (String run : runs) {
      context.output(KV.of("", run), GlobalWindow.INSTANCE.maxTimestamp(), GlobalWindow.INSTANCE);
    }
  }

  private String partitionOf(Event<Result> event) {
    try {
      return partitioner.partitionOf(event);
    } catch (BadValueException e) {
      throw new RunException(
          "%s: a row has no partition, since %s; filter such rows out, or use TRY_CAST"
              .formatted(spool.output(), e.getMessage()),
          e);
    }
  }

  private void writeRun() {
    if (spool.sorted()) {
      Collections.sort(lines);
    }
    try (RunWriter run = new RunWriter(spool.folder())) {
      for (SpooledRow line : lines) {
        run.write(line);
      }
      runs.add(run.name());
    } catch (IOException e) {
      throw spool.failure(e);
    }
    lines.clear();
    heldBytes = 0;
  }
}
