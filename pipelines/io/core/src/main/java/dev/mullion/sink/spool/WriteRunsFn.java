package dev.mullion.sink.spool;

import dev.mullion.format.LineFormat;
import dev.mullion.row.KeyFields;
import dev.mullion.sink.Result;
import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.nio.file.Path;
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
  private static final int LINE_OVERHEAD_BYTES = 200;

  private final Spool spool;
  private final LineFormat format;
  private final KeyFields keyFields;

  private transient List<Line> lines;
  private transient List<String> runs;
  private transient long heldBytes;

  WriteRunsFn(Spool spool, LineFormat format, KeyFields keyFields) {
    this.spool = spool;
    this.format = format;
    this.keyFields = keyFields;
  }

  @StartBundle
  public void startBundle() {
    lines = new ArrayList<>();
    runs = new ArrayList<>();
    heldBytes = 0;
  }

  @ProcessElement
  public void process(@Element List<Event<Result>> batch) {
    for (Event<Result> event : batch) {
      Line line = Line.of(event, keyFields, format);
      lines.add(line);
      heldBytes += line.text().length + LINE_OVERHEAD_BYTES;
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

  private void writeRun() {
    if (spool.sorted()) {
      Collections.sort(lines);
    }
    try (RunWriter run = new RunWriter(Path.of(spool.folder()))) {
      for (Line line : lines) {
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
