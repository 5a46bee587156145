package dev.mullion.advise;

import dev.mullion.job.Span;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The round lags against which disorder is measured. */
public final class Lags {
  private static final String ROUND =
      "0s 10ms 20ms 50ms 100ms 200ms 500ms 1s 2s 5s 10s 30s 1m 2m 5m 10m 30m 1h 2h 6h 12h 1d 2d 7d 30d";

  private Lags() {}

  /** The round lags and the job's own, in milliseconds, ascending from 0. */
  public static long[] including(Optional<Duration> own) {
    Stream<Long> round = Stream.of(ROUND.split(" ", -1)).map(text -> Span.parse(text).millis());
    return Stream.concat(round, own.map(Duration::toMillis).stream())
        .mapToLong(Long::longValue)
        .distinct()
        .sorted()
        .toArray();
  }

  /** As {@link #format}, but shorter: 1.6s for 1s599ms, and 1h30m for 1h30m12s250ms. */
  static String approximate(long millis) {
    if (millis >= 1_000 && millis < 60_000) {
      return String.format(Locale.ROOT, "%.1fs", millis / 1_000.0);
    }
    return format(millis).replaceFirst("^((?:\\d+[a-z]+){2}).*", "$1");
  }

  public static String format(long millis) {
    return Span.format(Duration.ofMillis(millis));
  }
}
