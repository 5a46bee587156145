package dev.mullion.source.sequence;

import dev.mullion.job.Settings;
import dev.mullion.time.Disorder;
import dev.mullion.time.TimeSetting;
import dev.mullion.transforms.event.Timing;
import java.io.Serializable;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Whether a sequence is read as a batch or as a stream, and what moves a stream's watermark.
 *
 * @param disorder null for a batch, and for a stream on the arrival clock
 */
public record ReadMode(Timing.Kind kind, @Nullable Disorder disorder) implements Serializable {
  /** Reads {@code replay}, {@code lag} and {@code max_jump} for a source that ends. */
  public static ReadMode ofFinite(Settings source, TimeSetting.Clock clock) {
    boolean replay = source.isOn("replay");
    if (clock == TimeSetting.Clock.ARRIVAL) {
      return new ReadMode(Timing.Kind.FINITE, null);
    }
    if (replay) {
      return new ReadMode(Timing.Kind.REPLAY, Disorder.read(source));
    }
    // With "replay: ${replay}", the same lag must do for both values.
    if (!source.has("replay")) {
      String reason =
          "does nothing in a batch, where no row is late; add replay: true, or remove it";
      source.refuse("lag", reason);
      source.refuse("max_jump", reason);
    }
    return new ReadMode(Timing.Kind.BATCH, null);
  }

  /** Reads {@code lag} and {@code max_jump} for a source that never ends. */
  public static ReadMode ofEndless(Settings source, TimeSetting.Clock clock) {
    return new ReadMode(
        Timing.Kind.LIVE, clock == TimeSetting.Clock.ARRIVAL ? null : Disorder.read(source));
  }

  public Timing timing() {
    return Timing.of(kind);
  }

  public Optional<Duration> lag() {
    return Optional.ofNullable(disorder).map(Disorder::lag);
  }

  boolean onArrivalClock() {
    return kind != Timing.Kind.BATCH && disorder == null;
  }
}
