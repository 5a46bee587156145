package dev.mullion.sink.deliver;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A failure to deliver, with what is known about trying again. */
public final class DeliveryException extends Exception {
  private static final long serialVersionUID = 1;

  private final boolean permanent;
  private final @Nullable Duration wait;

  private DeliveryException(String problem, boolean permanent, @Nullable Duration wait) {
    super(problem);
    this.permanent = permanent;
    this.wait = wait;
  }

  /** The same batch would only be refused again, so the job fails now. */
  public static DeliveryException refused(String problem) {
    return new DeliveryException(problem, true, null);
  }

  /** The fault may pass. */
  public static DeliveryException passing(String problem) {
    return new DeliveryException(problem, false, null);
  }

  /** The destination has asked for a pause. */
  public static DeliveryException retryAfter(String problem, Duration wait) {
    return new DeliveryException(problem, false, wait);
  }

  boolean isPermanent() {
    return permanent;
  }

  Optional<Duration> pause() {
    return Optional.ofNullable(wait);
  }
}
