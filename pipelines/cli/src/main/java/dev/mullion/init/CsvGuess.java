package dev.mullion.init;

import dev.mullion.init.SourceTrial.FirstRecords;
import dev.mullion.row.Row;
import dev.mullion.row.Values;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds a CSV file's header, comments and marks for null. */
final class CsvGuess {
  private static final List<String> NULL_MARKS =
      List.of("NA", "N/A", "n/a", "#N/A", "NaN", "NULL", "null", "None", "-");

  private CsvGuess() {}

  /** Whether nearly all of the first lines have the same number of cells, and more than one. */
  static boolean fits(SourceTrial csv) {
    FirstRecords first = csv.with("header", false).sample();
    long misfits = first.rejected().stream().filter(line -> !line.raw().startsWith("#")).count();
    return first.rows().size() > 3 * misfits && first.rows().get(0).layout().size() > 1;
  }

  static SourceTrial completed(SourceTrial csv) {
    SourceTrial source = csv.has("columns") || csv.has("header") ? csv : withHeader(csv);
    List<Row> rows = source.sample().rows();
    List<String> marks =
        NULL_MARKS.stream().filter(mark -> standsAmongNumbers(mark, rows)).toList();
    return marks.isEmpty() ? source : source.with("nulls", marks);
  }

  private static SourceTrial withHeader(SourceTrial csv) {
    FirstRecords first = csv.with("header", false).sample();
    // A spreadsheet pads a title with empty cells.
    long fullest = first.rows().stream().mapToLong(CsvGuess::filled).max().orElse(0);
    List<Row> rows = first.rows().stream().dropWhile(row -> 2 * filled(row) <= fullest).toList();
    if (rows.isEmpty()) {
      return csv;
    }
    // A row of data may begin with the sign too, as an order's number does.
    boolean hasComments =
        first.rejected().stream().anyMatch(line -> line.raw().startsWith("#"))
            && rows.stream().skip(1).noneMatch(row -> String.valueOf(row.get(0)).startsWith("#"));
    SourceTrial source = hasComments ? csv.with("comment", "#") : csv;
    if (isData(rows)) {
      return source.with("header", false);
    }
    List<String> names =
        rows.get(0).values().stream()
            .filter(Objects::nonNull)
            .map(name -> name.toString().strip())
            .toList();
    return source.withHeader(
        names.stream()
            .filter(
                name ->
                    !name.isEmpty()
                        && !name.startsWith("#")
                        && Collections.frequency(names, name) == 1)
            .limit(FieldProfile.MOST_FIELDS)
            .toList());
  }

  /** Whether the first row has a time, or has numbers wherever the last has them. */
  private static boolean isData(List<Row> rows) {
    Row first = rows.get(0);
    Row last = rows.get(rows.size() - 1);
    int[] numeric =
        IntStream.range(0, last.layout().size())
            .filter(column -> isNumber(last.get(column)))
            .toArray();
    return first.values().stream().anyMatch(TimeGuess::isTime)
        || (numeric.length > 0
            && last.values().stream().noneMatch(TimeGuess::isTime)
            && IntStream.of(numeric)
                .allMatch(column -> column < first.layout().size() && isNumber(first.get(column))));
  }

  /** {@code NA} is also Namibia, so it counts as null only in a column of numbers. */
  private static boolean standsAmongNumbers(String mark, List<Row> rows) {
    return FieldProfile.columnsOf(rows).values().stream()
        .anyMatch(
            column ->
                column.stream().anyMatch(value -> value.toString().equals(mark))
                    && column.stream().anyMatch(CsvGuess::isNumber)
                    && column.stream()
                        .allMatch(
                            value -> isNumber(value) || NULL_MARKS.contains(value.toString())));
  }

  private static boolean isNumber(@Nullable Object cell) {
    return cell != null && Values.readsAsNumber(cell);
  }

  private static long filled(Row row) {
    return row.values().stream().filter(Objects::nonNull).count();
  }
}
