package dev.mullion.source.file;

import static java.util.stream.Collectors.groupingBy;

import dev.mullion.format.UnreadableException;
import dev.mullion.row.Layout;
import dev.mullion.source.Demand;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the separator and the width of a CSV file whose header, if any, gives no names. */
final class ColumnSearch {
  private static final int SAMPLE_ROWS = 100;

  /** A comma comes last, since the cells of the other kinds of file often hold one. */
  private static final String SEPARATORS = "\t;|,";

  /** One shape of row, and how many of the sample have it. */
  private record RowShape(CsvHeader example, int width, long rows) {}

  private static final Comparator<RowShape> LIKELIHOOD =
      Comparator.<RowShape, Boolean>comparing(shape -> shape.width > 1)
          .thenComparingLong(RowShape::rows)
          .thenComparingInt(RowShape::width)
          .thenComparingInt(shape -> -SEPARATORS.indexOf(shape.example.separator()));

  private final RecordWindow window;
  private final FileDialect dialect;
  private final List<CsvTrial> trials;

  ColumnSearch(RecordWindow window, FileDialect dialect) {
    this.window = window;
    this.dialect = dialect;
    this.trials =
        CsvTrial.ofEach(dialect.separator() == null ? SEPARATORS : dialect.separator().toString());
  }

  /**
   * Leaves the window before the first row of data. Empty if the file has no rows.
   *
   * @param isPipe whether reading ahead could wait for a writer
   */
  Optional<CsvHeader> find(Demand demand, boolean isPipe) throws IOException {
    boolean underComment = false;
    while (window.begin() && holdsNoRow()) {
      underComment |= isComment();
      Framer.LINES.next(window);
      OpenFile.checkGap(window.nextOffset());
    }
    if (!window.begin()) {
      return Optional.empty();
    }
    List<CsvHeader> sample = sample(isPipe ? 1 : SAMPLE_ROWS);
    List<String> columns = dialect.columns();
    RowShape shape = likeliest(sample, columns.size()).orElseThrow(() -> noShape(sample));
    CsvHeader header =
        shape.example.withNames(
            columns.isEmpty()
                ? IntStream.rangeClosed(1, shape.width).mapToObj(n -> "column_" + n).toList()
                : columns);

    Layout layout = Layout.of(header.names());
    List<String> lacking = demand.lacking(name -> layout.indexOf(name) != Layout.ABSENT);
    if (!lacking.isEmpty()) {
      throw new MissingFieldException(demand.describeLack(lacking.get(0), header.names()));
    }
    if (dialect.hasHeader() && underComment && beginsWithData(header)) {
      throw new BadFileException(
          "header: true would drop the first row under the comments, which looks like data; if the header is one of the comments, remove header");
    }
    if (dialect.hasHeader() || beginsWith(header)) {
      new CsvFramer(header.separator()).next(window);
    }
    return Optional.of(header);
  }

  private boolean holdsNoRow() throws IOException {
    return isComment() || CsvTrial.isBlank(trials, window);
  }

  private boolean isComment() throws IOException {
    return dialect.comment() != null && window.startsWith(dialect.comment());
  }

  private boolean beginsWithData(CsvHeader header) throws IOException {
    return readings(CsvTrial.ofEach(String.valueOf(header.separator()))).stream()
        .flatMap(row -> row.names().stream())
        .anyMatch(cell -> cell.matches("-?\\d.*"));
  }

  /** The first rows, each under every separator that can read it. */
  private List<CsvHeader> sample(int most) throws IOException {
    List<CsvHeader> readings = new ArrayList<>();
    window.hold();
    int rows = 0;
    while (rows < most && window.mayHoldMore() && window.begin()) {
      if (!holdsNoRow()) {
        rows++;
        readings.addAll(readings(trials));
      }
      Framer.LINES.next(window);
    }
    window.returnToHeld();
    return readings;
  }

  private List<CsvHeader> readings(List<CsvTrial> under) throws IOException {
    List<CsvHeader> readings = new ArrayList<>();
    for (CsvTrial trial : under) {
      try {
        readings.add(trial.read(window));
      } catch (UnreadableException e) {
        // If this is the file's separator, the row is rejected when its turn comes.
      }
    }
    return readings;
  }

  /** Whether the first row only repeats the names that the job gives, perhaps after a #. */
  private boolean beginsWith(CsvHeader header) throws IOException {
    List<String> names = folded(header);
    return readings(CsvTrial.ofEach(String.valueOf(header.separator()))).stream()
        .anyMatch(row -> folded(row).equals(names));
  }

  private static List<String> folded(CsvHeader row) {
    List<String> names = new ArrayList<>(row.names());
    names.set(0, names.get(0).replaceFirst("^#\\s*", ""));
    return names.stream().map(Layout::fold).toList();
  }

  /** {@code width} is that which rows must have, but for empty cells at their end, or else 0. */
  private static Optional<RowShape> likeliest(List<CsvHeader> sample, int width) {
    return sample.stream()
        .filter(row -> width == 0 || (row.names().size() >= width && row.namedColumns() <= width))
        .collect(
            groupingBy(
                row -> List.of((int) row.separator(), width == 0 ? row.names().size() : width)))
        .values()
        .stream()
        .map(
            rows ->
                new RowShape(
                    rows.get(0), width == 0 ? rows.get(0).names().size() : width, rows.size()))
        .max(LIKELIHOOD);
  }

  private IOException noShape(List<CsvHeader> sample) {
    return likeliest(sample, 0)
        .<IOException>map(
            shape ->
                new MissingFieldException(
                    "columns has %d names, but the rows have %d cells; name every column%s"
                        .formatted(
                            dialect.columns().size(),
                            shape.width,
                            shape.width == 1 ? ", and set separator" : "")))
        .orElseGet(
            () -> new BadFileException("none of its first rows is CSV; " + FileStart.ENCODING_FIX));
  }
}
