package dev.mullion.benchmarks.file;

import dev.mullion.benchmarks.harness.BenchmarkSettings;
import dev.mullion.benchmarks.stream.Events;
import dev.mullion.benchmarks.stream.Summation;
import java.io.IOException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;

/**
 * Counts and totals each user's orders per window, from a CSV file of {@code ts,user,amount} to CSV
 * rows of {@code user,window_start,window_end,orders,total}.
 *
 * @param fullRows the file's rows at scale 1
 */
public record FileJob(Summation.Sliding windows, Events events, long fullRows) {
  static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS").withZone(ZoneOffset.UTC);

  long rows(BenchmarkSettings settings) {
    return Math.max(1, settings.scaled(fullRows) / Events.BLOCK) * Events.BLOCK;
  }

  Path input(BenchmarkSettings settings) {
    return settings
        .workFolder()
        .resolve(
            "orders-%d-%d-%d-%s.csv"
                .formatted(rows(settings), events.keys(), events.stepMicros(), events.shape()));
  }

  /** Writes the input, unless an earlier run has. */
  void prepareInput(BenchmarkSettings settings) throws IOException {
    Path input = input(settings);
    if (Files.exists(input)) {
      return;
    }
    Path partial = input.resolveSibling(input.getFileName() + ".partial");
    try (var out = new PrintWriter(Files.newBufferedWriter(partial))) {
      out.print("ts,user,amount\n");
      for (long block = 0; block < rows(settings) / Events.BLOCK; block++) {
        events.generate(block, (key, value, time) -> out.print(line(key, value, time)));
      }
      if (out.checkError()) {
        throw new IOException("could not write " + partial);
      }
    }
    Files.move(partial, input);
  }

  private static String line(long user, long cents, long time) {
    String ts = TIME.format(Instant.ofEpochMilli(time));
    return ts + ",u" + user + "," + BigDecimal.valueOf(cents, 2) + "\n";
  }
}
