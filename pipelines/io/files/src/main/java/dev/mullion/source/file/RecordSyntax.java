package dev.mullion.source.file;

import dev.mullion.format.LinePattern;
import dev.mullion.format.RecordParser;
import dev.mullion.format.RecordText;
import dev.mullion.row.Layout;
import dev.mullion.source.Demand;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one file's records are found and parsed.
 *
 * @param layout that of its rows, or null where records bring their own, as in JSON
 */
record RecordSyntax(Framer framer, RecordParser parser, @Nullable Layout layout) {
  /** Works it out from the job and the file's start, and leaves the window after any header. */
  static RecordSyntax of(
      RecordWindow window,
      TextFile file,
      FileDialect dialect,
      Demand demand,
      UnaryOperator<RecordParser> jsonWatcher)
      throws IOException {
    TextFileFormat format = formatOf(window, file, dialect, demand);
    dialect.checkSuits(format);
    RecordSyntax syntax =
        switch (format) {
          case CSV, TSV -> csv(window, format, dialect, demand, file.stored().isPipe());
          case JSONL, JSON -> json(window, dialect, demand, jsonWatcher);
          case TEXT -> text(dialect, demand);
        };
    return dialect.comment() == null
        ? syntax
        : new RecordSyntax(
            new CommentFramer(dialect.comment(), syntax.framer), syntax.parser, syntax.layout);
  }

  private static RecordSyntax csv(
      RecordWindow window,
      TextFileFormat format,
      FileDialect dialect,
      Demand demand,
      boolean isPipe)
      throws IOException {
    String separators =
        dialect.separator() != null
            ? dialect.separator().toString()
            : format == TextFileFormat.TSV ? "\t,;|" : ",;\t|";
    Optional<CsvHeader> found =
        dialect.namesColumns()
            ? new ColumnSearch(window, dialect).find(demand, isPipe)
            : new HeaderSearch(window, separators, demand, dialect.comment()).find();
    if (found.isEmpty()) {
      return new RecordSyntax(Framer.LINES, RecordParser.text(), null);
    }
    CsvFramer framer = CsvFramer.below(found.get());
    CsvRows rows = new CsvRows(found.get(), framer, dialect, demand);
    return new RecordSyntax(framer, rows, rows.layout());
  }

  private static RecordSyntax json(
      RecordWindow window, FileDialect dialect, Demand demand, UnaryOperator<RecordParser> watcher)
      throws IOException {
    window.begin();
    if (!startsAsJson(window)) {
      refuseCsv(window, demand);
    }
    return new RecordSyntax(
        dialect.records() == null
            ? JsonFramer.suiting(window)
            : new NestedArrayFramer(dialect.records()),
        watcher.apply(demand.wholeRows() ? RecordParser.json() : RecordParser.json(demand.kept())),
        null);
  }

  /** Every line would be rejected, and none would say why. */
  private static void refuseCsv(RecordWindow window, Demand demand) throws IOException {
    int length = window.findBreakOr('\n', 0);
    String line = RecordText.raw(window.bytes(), window.start(), length);
    Layout cells =
        Layout.of(
            Stream.of(line.split("[,;\t|]", 1_000)).map(cell -> cell.replace("\"", "")).toList());
    if (!demand.named().isEmpty() && demand.lacking(name -> has(cells, name)).isEmpty()) {
      throw new BadFileException("the file is CSV, not JSON; set format: csv");
    }
    Optional<String> other = FileStart.otherFormat(line);
    if (other.isPresent()) {
      throw new BadFileException("the file is not JSON" + other.get());
    }
  }

  private static RecordSyntax text(FileDialect dialect, Demand demand) throws IOException {
    LinePattern pattern = dialect.parse();
    Layout layout = pattern == null ? RecordParser.TEXT_LAYOUT : pattern.layout(demand.kept());
    List<String> lacking = demand.lacking(name -> has(layout, name));
    if (!lacking.isEmpty()) {
      throw new MissingFieldException(
          demand.describeLack(lacking.get(0), layout.names())
              + (pattern == null
                  ? ", since it is read as text; take fields from its lines with parse, or set format: csv or jsonl"
                  : ", as the groups of parse name them"));
    }
    RecordParser parser = pattern == null ? RecordParser.text() : pattern.parser(demand.kept());
    return new RecordSyntax(
        Framer.LINES,
        dialect.nulls() == null ? parser : parser.then(dialect.nulls()::apply),
        layout);
  }

  private static TextFileFormat formatOf(
      RecordWindow window, TextFile file, FileDialect dialect, Demand demand) throws IOException {
    Optional<TextFileFormat> known = dialect.formatOf(file.formatByName().orElse(null));
    if (known.isPresent()) {
      return known.get();
    }
    // Standard input has no extension. A wrong choice here cannot go unnoticed, because the file
    // then lacks the fields that the job names.
    if (demand.kept().isEmpty()) {
      throw new BadFileException(
          "the name does not show the format; set format: csv, jsonl or text");
    }
    Layout text = RecordParser.TEXT_LAYOUT;
    if (demand.lacking(name -> has(text, name)).isEmpty()
        && demand.optional().stream().allMatch(name -> has(text, name))) {
      return TextFileFormat.TEXT;
    }
    return startsAsJson(window) ? TextFileFormat.JSON : TextFileFormat.CSV;
  }

  private static boolean startsAsJson(RecordWindow window) throws IOException {
    int first = window.peek(JsonFramer.skipSpace(window, 0));
    return first == '{' || first == '[' || first == RecordWindow.EOF;
  }

  private static boolean has(Layout layout, String name) {
    return layout.indexOf(name) != Layout.ABSENT;
  }
}
