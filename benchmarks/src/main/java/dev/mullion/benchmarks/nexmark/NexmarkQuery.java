package dev.mullion.benchmarks.nexmark;

import dev.mullion.benchmarks.harness.BenchmarkSettings;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The queries whose answers can be compared: all but q12, which is timed by the wall clock. */
public enum NexmarkQuery {
  Q0("nnnts"),
  Q1("nnnts"),
  Q2("nn"),
  Q3("sssn"),
  Q4("nn"),
  Q5("tnn"),
  Q6("nn"),
  Q7("nnnts"),
  Q8("nst"),
  Q9("nsnnnnnt"),
  Q10("nnnts"),
  Q11("nttn"),
  Q13("nnnts"),
  Q14("nnnstsn"),
  Q15("tt" + "n".repeat(12)),
  Q16("sttt" + "n".repeat(12)),
  Q17("ntt" + "n".repeat(8)),
  Q18("nnnssts"),
  Q19("nnnstn"),
  Q20("nnnsstssnttn"),
  Q21("nnnss"),
  Q22("nnnssss");

  /** For each column of the answer, whether it is a number, a time or a string. */
  private final String kinds;

  NexmarkQuery(String kinds) {
    this.kinds = kinds;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Its job file or its SQL. */
  Path file(BenchmarkSettings settings, String extension) {
    return settings.home().resolve("benchmarks/nexmark/" + label() + "." + extension);
  }

  /** The answer's columns, as DuckDB's {@code read_csv} takes them. */
  String columns() {
    return IntStream.range(0, kinds.length())
        .mapToObj(i -> "c%d: '%s'".formatted(i, typeOf(kinds.charAt(i))))
        .collect(Collectors.joining(", "));
  }

  private static String typeOf(char kind) {
    return kind == 'n' ? "DECIMAL(18,3)" : kind == 't' ? "TIMESTAMP" : "VARCHAR";
  }
}
