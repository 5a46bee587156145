package dev.mullion.source.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.format.NullMarks;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.row.DecimalMark;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a job says about how its files are written. Whatever is null is found from the file. */
record Dialect(
    @Nullable FileFormat format,
    @Nullable Character separator,
    @Nullable DecimalMark decimal,
    String encoding,
    @Nullable NullMarks nulls)
    implements Serializable {
  static final List<String> KEYS = List.of("format", "separator", "decimal", "encoding", "nulls");

  static Dialect read(Settings settings) {
    return new Dialect(
        settings.find("format").map(format -> format.oneOf(FileFormat.class)).orElse(null),
        settings.find("separator").map(Dialect::readSeparator).orElse(null),
        settings.find("decimal").map(Dialect::readDecimal).orElse(null),
        settings.find("encoding").map(Dialect::readEncoding).orElse(UTF_8).name(),
        NullMarks.read(settings));
  }

  boolean isUtf8() {
    return encoding.equals(UTF_8.name());
  }

  DecimalMark decimalMarkFor(char foundSeparator) {
    if (decimal != null) {
      return decimal;
    }
    return foundSeparator == ';' ? DecimalMark.UNSTATED_IN_SEMICOLON_FILE : DecimalMark.UNSTATED;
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

  private static DecimalMark readDecimal(Setting decimal) {
    return switch (decimal.text()) {
      case ".", "point" -> DecimalMark.POINT;
      case ",", "comma" -> DecimalMark.COMMA;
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
