package dev.mullion.source.file;

import dev.mullion.format.RecordDecoder;
import dev.mullion.format.RecordDecoder.Outcome;
import dev.mullion.format.RecordParser;
import dev.mullion.row.Layout;
import dev.mullion.time.TimeField;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A file whose format and header are known, with its window before the first record.
 *
 * @param layout that of its rows, or null where records bring their own, as in JSON
 */
record OpenFile(
    RecordWindow window, Framer framer, RecordDecoder decoder, @Nullable Layout layout) {
  /**
   * Reads as far as the first record.
   *
   * @param jsonWatcher wraps the parser if the file is JSON
   */
  static OpenFile start(
      RecordWindow window,
      String name,
      Dialect dialect,
      Wanted wanted,
      @Nullable TimeField time,
      UnaryOperator<RecordParser> jsonWatcher)
      throws IOException {
    Encodings.checkStart(window);
    FileFormat format = formatOf(window, name, dialect, wanted);
    if (dialect.nulls() != null && format != FileFormat.CSV && format != FileFormat.TSV) {
      throw new IOException(
          "nulls is for the cells of CSV and TSV, but this is read as %s; remove nulls, or set format: csv"
              .formatted(format.name().toLowerCase(Locale.ROOT)));
    }
    Framer framer = Framer.LINES;
    RecordParser parser = RecordParser.text();
    Layout layout = null;
    switch (format) {
      case CSV, TSV -> {
        Optional<CsvHeader> header = CsvHeader.find(window, separators(format, dialect), wanted);
        if (header.isPresent()) {
          char separator = header.get().separator();
          CsvFramer csv = new CsvFramer(separator);
          CsvRows rows = new CsvRows(header.get(), csv, dialect.decimalMarkFor(separator), wanted);
          framer = csv;
          parser = dialect.nulls() == null ? rows : rows.then(dialect.nulls()::apply);
          layout = rows.layout();
        }
      }
      case JSONL, JSON -> {
        framer = JsonFramer.suiting(window);
        parser =
            jsonWatcher.apply(
                wanted.wholeRows() ? RecordParser.json() : RecordParser.json(wanted.kept()));
      }
      case TEXT -> {
        layout = RecordParser.TEXT_LAYOUT;
        List<String> others = notInText(wanted.names());
        if (!others.isEmpty()) {
          throw wanted.missing(
              others.get(0),
              layout.names(),
              ", since it is read as text; if it is not, set format: csv or jsonl");
        }
      }
    }
    return new OpenFile(
        window, framer, new RecordDecoder(parser, time, wanted.declared(), Encodings.FIX), layout);
  }

  /** The next record that is not blank, or null if none begins before the offset {@code end}. */
  @Nullable Outcome next(long end) throws IOException {
    return frame(end) ? decoder.decode(window.bytes(), window.start(), window.length()) : null;
  }

  /** Moves the window to the record that {@link #next} would give, if there is one. */
  boolean frame(long end) throws IOException {
    while (window.nextOffset() < end && framer.next(window)) {
      if (!framer.isBlank(window)) {
        return true;
      }
    }
    return false;
  }

  private static FileFormat formatOf(
      RecordWindow window, String name, Dialect dialect, Wanted wanted) throws IOException {
    if (dialect.format() != null) {
      return dialect.format();
    }
    Optional<FileFormat> byName = FileFormat.ofName(name);
    if (dialect.separator() != null && byName.orElse(FileFormat.TEXT) == FileFormat.TEXT) {
      return FileFormat.CSV;
    }
    if (byName.isPresent()) {
      return byName.get();
    }
    // Standard input has no extension. A wrong choice here cannot go unnoticed, because the file
    // then lacks the fields that the job names.
    if (notInText(wanted.kept()).isEmpty()) {
      if (wanted.kept().isEmpty()) {
        throw new IOException("the name does not show the format; set format: csv, jsonl or text");
      }
      return FileFormat.TEXT;
    }
    return window.peek(0) == '{' || window.peek(0) == '[' ? FileFormat.JSON : FileFormat.CSV;
  }

  private static List<String> notInText(List<String> names) {
    return names.stream()
        .filter(name -> RecordParser.TEXT_LAYOUT.indexOf(name) == Layout.ABSENT)
        .toList();
  }

  private static String separators(FileFormat format, Dialect dialect) {
    if (dialect.separator() != null) {
      return dialect.separator().toString();
    }
    return format == FileFormat.TSV ? "\t,;|" : ",;\t|";
  }
}
