package dev.mullion.source.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a file is, by its first bytes, when that is not plain text in UTF-8. */
enum FileKind {
  GZIP("\\x1f\\x8b", "compressed with gzip", "end its name with .gz, or unzip it first"),
  ZSTD(
      "\\x28\\xb5\\x2f\\xfd|[\\x50-\\x5f]\\x2a\\x4d\\x18",
      "compressed with zstd",
      "end its name with .zst, or decompress it first"),
  BZIP2(
      "BZh[1-9](1AY&SY|\\x17rE8P)",
      "compressed with bzip2",
      "end its name with .bz2, or decompress it first"),
  WORKBOOK(
      "PK\\x03\\x04.*(\\[Content_Types]\\.xml|_rels/|docProps/|xl/work|opendocument\\.spreadsheet)",
      "a workbook (xlsx or ods)",
      "save the sheet as CSV"),
  ZIP(
      "PK(\\x03\\x04|\\x05\\x06)",
      "a zip archive or a workbook (xlsx)",
      "end an archive's name with .zip, or save the sheet as CSV"),
  OLD_WORKBOOK("\\xd0\\xcf\\x11\\xe0", "an Excel workbook (xls)", "save the sheet as CSV"),
  PARQUET(
      "PAR[1E][\\x00-\\x08\\x0e-\\x1f]",
      "Parquet",
      "set format: parquet or end its name with .parquet, and do not compress it again"),
  AVRO(
      "Obj\\x01",
      "Avro",
      "set format: avro or end its name with .avro, and do not compress it again"),
  ORC("ORC([\\x00-\\x08\\x0e-\\x1f]|..[\\x00-\\x08])", "ORC", Fix.CONVERT),
  ARROW("ARROW1\\x00", "Arrow (Feather)", Fix.CONVERT),
  SQLITE("SQLite format 3\\x00", "a SQLite database", Fix.CONVERT),
  PDF("%PDF-", "a PDF", Fix.CONVERT),
  IMAGE("\\x89PNG|\\xff\\xd8\\xff", "an image", "name a file of events"),
  XZ("\\xfd7zXZ\\x00", "compressed with xz", Fix.UNPACK),
  LZ4("\\x04\\x22\\x4d\\x18", "compressed with LZ4", Fix.UNPACK),
  SNAPPY("\\xff\\x06\\x00\\x00sNaPpY|\\x82SNAPPY", "compressed with Snappy", Fix.UNPACK),
  SEVEN_ZIP("7z\\xbc\\xaf", "a 7z archive", Fix.UNPACK),
  RAR("Rar!\\x1a\\x07", "a RAR archive", Fix.UNPACK),
  TAR(".{256}\\x00ustar", "a tar archive", Fix.UNPACK),
  UTF_32(
      "\\xff\\xfe\\x00\\x00|\\x00\\x00\\xfe\\xff",
      "in UTF-32",
      "save it as UTF-8, or set encoding: UTF-32"),
  UTF_16("\\xff\\xfe|\\xfe\\xff", "in UTF-16", "save it as UTF-8, or set encoding: UTF-16");

  /** How many of a file's first bytes are worth looking at. */
  static final int HEAD_BYTES = 512;

  private static final class Fix {
    static final String CONVERT = "export its rows as CSV, JSON Lines or Parquet";
    static final String UNPACK = "unpack it, since only .gz, .zst, .bz2 and .zip are read";
  }

  private final Pattern start;
  private final String description;
  private final String fix;

  FileKind(String start, String description, String fix) {
    this.start = Pattern.compile(start, Pattern.DOTALL);
    this.description = description;
    this.fix = fix;
  }

  static Optional<FileKind> of(byte[] head) {
    String bytes = new String(head, ISO_8859_1);
    return Stream.of(values()).filter(kind -> kind.start.matcher(bytes).lookingAt()).findFirst();
  }

  boolean isText() {
    return this == UTF_16 || this == UTF_32;
  }

  /** The error for such a file where text was expected. */
  BadFileException refusal() {
    return new BadFileException("the file is " + description + "; " + fix);
  }

  /** The error for such a file under a name or a {@code format} that says {@code expected}. */
  BadFileException refusalAs(String expected) {
    return new BadFileException("the file is " + description + ", not " + expected + "; " + fix);
  }
}
