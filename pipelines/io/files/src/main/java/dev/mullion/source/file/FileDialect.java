package dev.mullion.source.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.format.Formats;
import dev.mullion.format.LinePattern;
import dev.mullion.format.NullMarks;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.row.TextMark;
import dev.mullion.row.Values;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a job says about how its text files are written. Whatever is null is found from the file.
 *
 * @param columns the names of a CSV file's columns, or none if the job gives none
 * @param hasHeader whether a CSV file has a header
 * @param comment what begins a line that is no record
 * @param records the path of the array of events inside a JSON document
 * @param entries picks the files of a zip archive
 */
record FileDialect(
    @Nullable TextFileFormat format,
    @Nullable Character separator,
    @Nullable TextMark decimal,
    String encoding,
    @Nullable NullMarks nulls,
    List<String> columns,
    boolean hasHeader,
    @Nullable String comment,
    @Nullable String records,
    @Nullable LinePattern parse,
    @Nullable String entries)
    implements Serializable {
  static final List<String> KEYS =
      List.of(
          "format",
          "separator",
          "decimal",
          "encoding",
          "nulls",
          "columns",
          "header",
          "comment",
          "records",
          "parse",
          "entries");

  static FileDialect read(Settings settings) {
    List<String> columns = settings.find("columns").map(FileDialect::readColumns).orElse(List.of());
    return new FileDialect(
        settings.find("format").flatMap(FileDialect::readFormat).orElse(null),
        settings.find("separator").map(FileDialect::readSeparator).orElse(null),
        settings.find("decimal").map(FileDialect::readDecimal).orElse(null),
        settings.find("encoding").map(FileDialect::readEncoding).orElse(UTF_8).name(),
        NullMarks.read(settings),
        columns,
        settings.find("header").map(Setting::flag).orElse(columns.isEmpty()),
        settings.find("comment").map(FileDialect::readComment).orElse(null),
        settings.find("records").map(Setting::text).orElse(null),
        LinePattern.read(settings),
        settings.find("entries").map(Setting::text).orElse(null));
  }

  /** Whether the columns' names do not come from a header. */
  boolean namesColumns() {
    return !hasHeader || !columns.isEmpty();
  }

  /** The format of a file whose extension says {@code byName}, unless only its content can tell. */
  Optional<TextFileFormat> formatOf(@Nullable TextFileFormat byName) {
    if (format != null) {
      return Optional.of(format);
    } else if (parse != null) {
      return Optional.of(TextFileFormat.TEXT);
    }
    boolean isOpen = byName == null || byName == TextFileFormat.TEXT;
    if (isOpen && records != null) {
      return Optional.of(TextFileFormat.JSON);
    }
    return Optional.ofNullable(
        isOpen && (separator != null || namesColumns()) ? TextFileFormat.CSV : byName);
  }

  /** Refuses a setting that would do nothing for a file that is read as {@code actual}. */
  void checkSuits(TextFileFormat actual) throws BadFileException {
    boolean isCsv = actual == TextFileFormat.CSV || actual == TextFileFormat.TSV;
    boolean isText = actual == TextFileFormat.TEXT;
    refuseIf(parse != null && !isText, "parse", "lines of text", actual, "text");
    refuseIf(records != null && (isCsv || isText), "records", "JSON", actual, "json");
    refuseIf(
        nulls != null && !isCsv && parse == null,
        "nulls",
        "the cells of CSV and TSV",
        actual,
        "csv");
    refuseIf(!columns.isEmpty() && !isCsv, "columns", "CSV and TSV", actual, "csv");
    refuseIf(!hasHeader && !isCsv, "header", "CSV and TSV", actual, "csv");
  }

  private static void refuseIf(
      boolean unfit, String key, String purpose, TextFileFormat actual, String fitting)
      throws BadFileException {
    if (unfit) {
      throw new BadFileException(
          "%s is for %s, but this is read as %s; remove %s, or set format: %s"
              .formatted(key, purpose, actual.label(), key, fitting));
    }
  }

  boolean isUtf8() {
    return encoding.equals(UTF_8.name());
  }

  TextMark decimalMarkFor(char foundSeparator) {
    if (decimal != null) {
      return decimal;
    }
    return foundSeparator == ';' ? TextMark.UNSTATED_IN_SEMICOLON_FILE : TextMark.UNSTATED;
  }

  /** Empty for a format whose files are not text. */
  private static Optional<TextFileFormat> readFormat(Setting format) {
    if (Formats.forFiles(format.oneOf(TypedFileChoice.formatNames())).isPresent()) {
      return Optional.empty();
    }
    return Optional.of(format.oneOf(TextFileFormat.class));
  }

  private static List<String> readColumns(Setting columns) {
    List<String> names =
        columns.list().stream().map(name -> Values.composed(name.text()).strip()).toList();
    if (!columns.isList() || names.isEmpty() || names.contains("")) {
      throw columns.invalid("must list a name for each column, as in columns: [ts, amount]");
    }
    Set<String> seen = new HashSet<>();
    for (String name : names) {
      if (!seen.add(name)) {
        throw columns.invalid("has " + Values.describe(name) + " twice; rename one");
      }
    }
    return names;
  }

  private static String readComment(Setting comment) {
    if (comment.isEmpty() || !comment.text().matches("[!#-~]{1,8}")) {
      throw comment.invalid(
          "must be the mark that begins a comment, in quotes, as in comment: \"#\"");
    }
    return comment.text();
  }

  private static char readSeparator(Setting separator) {
    String text = separator.text();
    if (text.equals("tab") || text.equals("\\t")) {
      return '\t';
    }
    if (!text.matches("[\\p{ASCII}&&[^\"\\r\\n]]")) {
      throw separator.invalid(
          "must be one ASCII character other than a quote, such as \";\", or tab");
    }
    return text.charAt(0);
  }

  private static TextMark readDecimal(Setting decimal) {
    return switch (decimal.text()) {
      case ".", "point" -> TextMark.POINT;
      case ",", "comma" -> TextMark.COMMA;
      default -> throw decimal.invalid("must be \".\" or \",\"");
    };
  }

  private static Charset readEncoding(Setting encoding) {
    try {
      return Charset.forName(encoding.text().replaceFirst("(?i)^latin-1$", "ISO-8859-1"));
    } catch (IllegalArgumentException e) {
      throw encoding.invalid(
          "is not known; name one such as UTF-8, UTF-16, windows-1252 or Shift_JIS");
    }
  }
}
