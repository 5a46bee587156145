package dev.mullion.sink.console;

import dev.mullion.format.LineBuffer;
import dev.mullion.format.LineFormat;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.row.KeyFields;
import dev.mullion.scratch.ScratchFolder;
import dev.mullion.sink.Feed;
import dev.mullion.sink.Result;
import dev.mullion.sink.Sink;
import dev.mullion.sink.SinkContext;
import dev.mullion.sink.spool.Spool;
import dev.mullion.sink.spool.SpooledRow;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * {@code stdout: true}: a table on a terminal, and JSON Lines otherwise. A run whose input is all
 * there prints its rows in order once it has succeeded; any other prints them as they come.
 */
public final class ConsoleSink implements Sink {
  /** Enough rows to settle the columns' widths, in bounded memory. */
  private static final int PAGE_BYTES = 1 << 20;

  private final LineFormat format;
  private final boolean prompt;
  private volatile @Nullable ScratchFolder scratch;

  public ConsoleSink(Settings settings, SinkContext context) {
    this(
        isTerminal() ? new TableCells(context.zone()) : LineFormat.jsonLines(context.zone()),
        context.live() || context.piped());
    Setting stdout = settings.only("stdout").require("stdout");
    if (!stdout.flag()) {
      throw stdout.invalid("writes nowhere; make it true, or remove the sink");
    }
  }

  ConsoleSink(LineFormat format, boolean prompt) {
    this.format = format;
    this.prompt = prompt;
  }

  @Override
  public Reads reads() {
    return Reads.EVERY_PANE;
  }

  @Override
  public boolean writesIds() {
    return false;
  }

  @Override
  public String describe() {
    return "stdout";
  }

  @Override
  public void prepare(Feed feed) throws IOException {
    if (!prompt) {
      scratch = ScratchFolder.temporary();
    }
  }

  @Override
  public void write(EventStream<Result> results, String name, Feed feed) {
    if (prompt) {
      results
          .batches()
          .apply(name + "/Print", ParDo.of(new PrintFn(format, KeyFields.of(feed.keyFields()))));
    } else {
      spool().collect(results, name, format, feed.keyFields(), result -> SpooledRow.UNPARTITIONED);
    }
  }

  @Override
  public void commit() throws IOException {
    if (prompt) {
      return;
    }
    Printer printer = new Printer(format);
    List<SpooledRow> page = new ArrayList<>();
    spool()
        .read(
            new Spool.Receiver() {
              private long bytes;

              @Override
              public void accept(SpooledRow line) throws IOException {
                page.add(line);
                bytes += line.length() + 1L;
                if (bytes >= PAGE_BYTES) {
                  printer.print(page);
                  page.clear();
                  bytes = 0;
                }
              }
            });
    printer.print(page);
    IOUtils.close(scratch);
  }

  @Override
  public void abort() throws IOException {
    IOUtils.close(scratch);
  }

  private Spool spool() {
    return Spool.in(Objects.requireNonNull(scratch), describe(), /* sorted= */ true);
  }

  /** The launcher says, since Java knows of a terminal only if standard input is one too. */
  private static boolean isTerminal() {
    return Boolean.getBoolean("mullion.stdout.terminal");
  }

  private static final class PrintFn extends DoFn<List<Event<Result>>, Void> {
    /** A process's workers share one table for each format, and so one header. */
    private static final Map<LineFormat, Printer> PRINTERS = new ConcurrentHashMap<>();

    private final LineFormat format;
    private final KeyFields keyFields;

    PrintFn(LineFormat format, KeyFields keyFields) {
      this.format = format;
      this.keyFields = keyFields;
    }

    @ProcessElement
    public void process(@Element List<Event<Result>> batch) throws IOException {
      LineBuffer buffer = new LineBuffer();
      List<SpooledRow> page = new ArrayList<>();
      for (Event<Result> event : batch) {
        page.add(SpooledRow.of(event, SpooledRow.UNPARTITIONED, keyFields, format, buffer));
      }
      Collections.sort(page);
      PRINTERS.computeIfAbsent(format, Printer::new).print(page);
    }
  }
}
