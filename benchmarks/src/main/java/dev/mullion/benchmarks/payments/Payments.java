package dev.mullion.benchmarks.payments;

import dev.mullion.benchmarks.file.DuckDb;
import dev.mullion.benchmarks.harness.BenchmarkSettings;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** A day of card payments, by 50,000 cards at 200 shops, up to five seconds out of order. */
public enum Payments {
  CSV("csv"),
  JSON_LINES("jsonl"),
  /** As DuckDB writes the CSV files by default: Snappy, with a timestamp and a decimal. */
  PARQUET("parquet");

  static final List<String> FIELDS =
      List.of("id", "ts", "card", "shop", "amount", "currency", "status", "country", "note");

  private static final long FULL_ROWS = 5_000_000;

  /** Several, since Flink reads a file with one reader. */
  private static final int FILES = 4;

  private static final long START = Instant.parse("2024-05-06T00:00:00Z").toEpochMilli();
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'").withZone(ZoneOffset.UTC);
  private static final List<String> COUNTRIES = List.of("DE", "FR", "GB", "ES", "NL");

  private final String extension;

  Payments(String extension) {
    this.extension = extension;
  }

  static long rows(BenchmarkSettings settings) {
    return Math.max(1, settings.scaled(FULL_ROWS) / FILES) * FILES;
  }

  Path folder(BenchmarkSettings settings) {
    return settings.workFolder().resolve("payments-" + rows(settings) + "-" + extension);
  }

  Path glob(BenchmarkSettings settings) {
    return folder(settings).resolve("*." + extension);
  }

  /** Writes the files, unless an earlier run has. */
  void prepare(BenchmarkSettings settings) throws IOException, SQLException {
    if (Files.exists(folder(settings))) {
      return;
    }
    Path partial = Files.createDirectories(Path.of(folder(settings) + ".partial"));
    Iterator<List<String>> payments = generate(settings);
    for (int part = 0; part < FILES; part++) {
      Path file = partial.resolve("part-" + part + "." + extension);
      if (this == PARQUET) {
        CSV.prepare(settings);
        String rows = CSV.duckDbReader(CSV.folder(settings).resolve("part-" + part + ".csv"));
        DuckDb.execute("COPY (FROM %s ORDER BY id) TO %s".formatted(rows, DuckDb.literal(file)));
        continue;
      }
      try (Writer out = Files.newBufferedWriter(file)) {
        out.write(this == CSV ? String.join(",", FIELDS) + "\n" : "");
        for (long row = 0; row < rows(settings) / FILES; row++) {
          out.write(
              (this == CSV ? String.join(",", payments.next()) : json(payments.next())) + "\n");
        }
      }
    }
    Files.move(partial, folder(settings));
  }

  /** The table function by which DuckDB reads such files, told the columns' types. */
  String duckDbReader(Path files) {
    String reader =
        switch (this) {
          case CSV -> "read_csv(%s, header = true, auto_detect = false, columns = {%s})";
          case JSON_LINES -> "read_json(%s, format = 'newline_delimited', columns = {%s})";
          case PARQUET -> "read_parquet(%s)";
        };
    return reader.formatted(DuckDb.literal(files), DuckDbOnPayments.COLUMNS);
  }

  /** Each payment's {@link #FIELDS}, in order of arrival. */
  static Iterator<List<String>> generate(BenchmarkSettings settings) {
    long rows = rows(settings);
    SplittableRandom random = new SplittableRandom(1);
    return LongStream.range(0, rows)
        .mapToObj(row -> payment(row, START + row * Duration.ofDays(1).toMillis() / rows, random))
        .iterator();
  }

  private static List<String> payment(long number, long arrival, SplittableRandom random) {
    return List.of(
        "p-" + (1_000_000_000 + number),
        TIME.format(Instant.ofEpochMilli(arrival - random.nextInt(5_000))),
        "card-" + (100_000 + random.nextInt(50_000)),
        "shop-" + (100 + random.nextInt(200)),
        BigDecimal.valueOf(1 + random.nextInt(50_000), 2).toPlainString(),
        "EUR",
        random.nextInt(10) == 0 ? "declined" : "approved",
        COUNTRIES.get(random.nextInt(COUNTRIES.size())),
        "online order " + (100_000_000 + random.nextInt(900_000_000)));
  }

  static String json(List<String> values) {
    StringBuilder json = new StringBuilder();
    for (int i = 0; i < FIELDS.size(); i++) {
      String quote = FIELDS.get(i).equals("amount") ? "" : "\"";
      json.append(i == 0 ? "{\"" : ", \"").append(FIELDS.get(i)).append("\": ");
      json.append(quote).append(values.get(i)).append(quote);
    }
    return json.append("}").toString();
  }
}
