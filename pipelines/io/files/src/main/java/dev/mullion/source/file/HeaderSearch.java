package dev.mullion.source.file;

import dev.mullion.format.RecordText;
import dev.mullion.format.UnreadableException;
import dev.mullion.row.Layout;
import dev.mullion.source.Demand;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds a CSV file's header: the first row that, under some separator, has every named field. */
final class HeaderSearch {
  /** Lets a misspelt field be reported without reading a large file to its end. */
  private static final int MAX_ROWS_ABOVE = 1_000;

  private static final int MAX_COMMENTS_ABOVE = 100_000;
  private static final String USUAL_MARK = "#";

  private final RecordWindow window;
  private final List<CsvTrial> trials;
  private final Demand demand;
  private final @Nullable String comment;
  private final String mark;
  private final Comparator<CsvHeader> fit;

  private @Nullable String fault;
  private @Nullable String firstLine;

  /** Of two {@code separators} that fit equally, the earlier wins. */
  HeaderSearch(RecordWindow window, String separators, Demand demand, @Nullable String comment) {
    this.window = window;
    this.trials = CsvTrial.ofEach(separators);
    this.demand = demand;
    this.comment = comment;
    this.mark = Objects.requireNonNullElse(comment, USUAL_MARK);
    this.fit =
        Comparator.<CsvHeader>comparingInt(header -> -lacking(header).size())
            .thenComparingInt(CsvHeader::namedColumns);
  }

  /** Finds the header, and leaves the window on it. Empty if the file has no rows. */
  Optional<CsvHeader> find() throws IOException {
    CsvHeader best = null;
    int rows = 0;
    int comments = 0;
    while (rows <= MAX_ROWS_ABOVE && comments <= MAX_COMMENTS_ABOVE && window.begin()) {
      boolean marked = window.startsWith(mark);
      boolean isComment = marked && comment != null;
      CsvHeader header = bestReading();
      if (header != null && (!isComment || hasSomeNamed(header))) {
        if (lacking(header).isEmpty()) {
          new CsvFramer(header.separator()).next(window);
          return Optional.of(marked && hasSomeNamed(header) ? orPlainOneBelow(header) : header);
        }
        best = best == null || fit.compare(header, best) > 0 ? header : best;
      }
      Framer.LINES.next(window);
      comments += marked ? 1 : 0;
      rows += marked ? 0 : 1;
    }
    if (best == null && fault == null && !window.begin()) {
      return Optional.empty();
    }
    throw notFound(best);
  }

  /** A comment may list the columns, above a header that does so too. */
  private CsvHeader orPlainOneBelow(CsvHeader marked) throws IOException {
    window.hold();
    while (window.mayHoldMore() && window.begin()) {
      if (!window.startsWith(mark) && !CsvTrial.isBlank(trials, window)) {
        CsvHeader plain = bestReading();
        if (plain == null || !lacking(plain).isEmpty()) {
          break;
        }
        window.release();
        new CsvFramer(plain.separator()).next(window);
        return plain;
      }
      Framer.LINES.next(window);
    }
    window.returnToHeld();
    return marked;
  }

  /** The row at which the window has begun, or null if it is blank or unreadable. */
  private @Nullable CsvHeader bestReading() throws IOException {
    if (CsvTrial.isBlank(trials, window)) {
      return null;
    }
    if (firstLine == null) {
      firstLine = RecordText.raw(window.bytes(), window.start(), Math.min(window.length(), 200));
    }
    CsvHeader best = null;
    for (CsvTrial trial : trials) {
      try {
        CsvHeader header = withoutMark(trial.read(window));
        best = best == null || fit.compare(header, best) > 0 ? header : best;
      } catch (UnreadableException e) {
        fault = fault == null ? "line " + window.line() + ": " + e.getMessage() : fault;
      }
    }
    return best;
  }

  /** NumPy, gnuplot and Zeek write the header as a comment. */
  private CsvHeader withoutMark(CsvHeader header) {
    String first = header.names().get(0);
    if (!first.startsWith(mark)
        || demand.kept().stream().anyMatch(name -> Layout.fold(name).equals(Layout.fold(first)))) {
      return header;
    }
    String rest =
        first
            .substring(mark.length())
            .replaceFirst("(?i)^#*\\s*(fields:\\s+)?", "")
            .replaceFirst("^\"(.*)\"$", "$1");
    List<String> names = new ArrayList<>(header.names());
    boolean isNoColumn =
        header.separator() == ' '
            ? rest.matches("(?i)(fields:?)?")
            : header.separator() == '\t' && rest.matches("(?i)fields:?");
    if (isNoColumn && names.size() > 1) {
      return header.withNames(names.subList(1, names.size()));
    }
    // In "#" and "# of items", the sign means "number".
    if (rest.isEmpty() || rest.startsWith("of ") || header.has(rest)) {
      return header;
    }
    names.set(0, rest);
    return header.withNames(names);
  }

  private List<String> lacking(CsvHeader header) {
    Layout layout = Layout.of(header.names());
    return demand.lacking(name -> layout.indexOf(name) != Layout.ABSENT);
  }

  private boolean hasSomeNamed(CsvHeader header) {
    return demand.kept().stream().anyMatch(header::has);
  }

  private IOException notFound(@Nullable CsvHeader best) {
    Optional<String> otherFormat = Optional.ofNullable(firstLine).flatMap(FileStart::otherFormat);
    if (best == null) {
      return new BadFileException(
          "no header was found" + otherFormat.orElse(fault == null ? "" : "; " + fault));
    }
    String hint = "";
    if (!hasSomeNamed(best) && fault != null) {
      hint = "; the header may be unreadable, as on " + fault;
    } else if (best.names().size() == 1) {
      hint = "; if its separator is not a comma, semicolon, tab or bar, set separator";
    } else if (!hasSomeNamed(best)
        && best.names().stream().anyMatch(name -> name.matches("-?\\d.*"))) {
      hint = "; if it has no header, name its columns, as in columns: [ts, amount]";
    }
    List<String> found = best.names().stream().filter(name -> !name.isEmpty()).toList();
    return new MissingFieldException(
        demand.describeLack(lacking(best).get(0), found) + otherFormat.orElse(hint));
  }
}
