package dev.mullion.source.file;

import dev.mullion.column.BatchBuilder;
import dev.mullion.format.RecordDecoder;
import dev.mullion.format.RecordDecoder.Accepted;
import dev.mullion.format.RecordDecoder.Outcome;
import dev.mullion.format.RecordDecoder.Refused;
import dev.mullion.format.RecordParser;
import dev.mullion.row.Layout;
import dev.mullion.time.DayOrder;
import dev.mullion.time.TimeField;
import java.io.IOException;
import java.util.function.UnaryOperator;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * A file whose format and header are known, with its window before the first record.
 *
 * @param layout that of its rows, or null where records bring their own, as in JSON
 */
record OpenFile(
    RecordWindow window,
    Framer framer,
    RecordDecoder decoder,
    FileDayOrder dates,
    boolean isCompressed,
    @Nullable Layout layout) {
  /** Compressed, any number of blank lines take next to no room, and yet time to pass. */
  private static final long LONGEST_GAP = 64L << 20;

  /** More than a block of any compression, whose checksum comes only after its bytes. */
  private static final long CHECKED_AFTER_FAULT = 4L << 20;

  /**
   * Reads as far as the first record.
   *
   * @param jsonWatcher wraps the parser if the file is JSON
   */
  static OpenFile start(
      RecordWindow window,
      TextFile file,
      FileRecords records,
      FileDayOrder dates,
      UnaryOperator<RecordParser> jsonWatcher)
      throws IOException {
    RecordSyntax syntax;
    try {
      FileStart.check(window);
      syntax = RecordSyntax.of(window, file, records.syntax(), records.demand(), jsonWatcher);
    } catch (IOException e) {
      // What seems a wrong header may be the work of damage, which is then the thing to report.
      if (file.isCompressed() && !file.stored().isPipe()) {
        try (var again = file.open(records.syntax())) {
          IOUtils.skip(again, CHECKED_AFTER_FAULT);
        }
      }
      throw e;
    }
    TimeField time = records.demand().time();
    RecordDecoder decoder =
        new RecordDecoder(
            syntax.parser(),
            time == null ? null : time.settledBy(dates),
            records.declared().settledBy(dates),
            FileStart.ENCODING_FIX);
    return new OpenFile(
        window, syntax.framer(), decoder, dates, file.isCompressed(), syntax.layout());
  }

  /** Refuses so many {@code bytes} without a record. */
  static void checkGap(long bytes) throws IOException {
    if (bytes > LONGEST_GAP) {
      throw new IOException(
          "the file expands to blank lines or comments past the limit of 64 MiB in a row");
    }
  }

  /**
   * Moves the window to the next record that is not blank, and returns whether one begins before
   * the offset {@code end}.
   */
  boolean frame(long end) throws IOException {
    long from = window.nextOffset();
    while (window.nextOffset() < end && framer.next(window)) {
      if (!framer.isBlank(window)) {
        return true;
      }
      if (isCompressed) {
        checkGap(window.nextOffset() - from);
      }
    }
    return false;
  }

  /** Reads the window's record. With {@code out}, a usable one is left pending there. */
  Outcome decode(@Nullable BatchBuilder out) throws IOException {
    Outcome outcome =
        out == null
            ? decoder.decode(window.bytes(), window.start(), window.length())
            : decoder.decode(window.bytes(), window.start(), window.length(), out);
    DayOrder order = dates.takeIfUsed();
    if (outcome instanceof Refused) {
      return framer.shorten(window) ? decode(out) : outcome;
    }
    if (order != null && outcome instanceof Accepted record) {
      return new Accepted(order.mark(record.row()), record.time(), record.nanos());
    }
    if (order != null && out != null) {
      out.begin(order.mark(out.row()));
    }
    return outcome;
  }
}
