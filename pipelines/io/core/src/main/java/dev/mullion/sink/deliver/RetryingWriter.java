package dev.mullion.sink.deliver;

import dev.failsafe.ExecutionContext;
import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import dev.mullion.job.Causes;
import dev.mullion.job.RunException;
import dev.mullion.job.Span;
import dev.mullion.sink.Result;
import dev.mullion.transforms.event.Event;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** Holds one connection, and retries a batch on new ones until the patience runs out. */
final class RetryingWriter implements AutoCloseable {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);

  /** Tells Failsafe to use its own backoff. */
  private static final Duration NOT_ASKED = Duration.ofMillis(-1);

  private final Delivery delivery;
  private final Destination destination;
  private final RetryPolicy<Object> retries;
  private Destination.@Nullable Connection connection;

  /** Something to do on a connection. */
  interface Action {
    void run(Destination.Connection connection) throws Exception;
  }

  RetryingWriter(Delivery delivery, Destination destination) {
    this.delivery = delivery;
    this.destination = destination;
    this.retries = retrying(RetryingWriter::mayPass);
  }

  /** Waits only where the destination says that the fault may pass: at launch, most are typos. */
  void connect() {
    Predicate<Throwable> away = failure -> failure instanceof DeliveryException && mayPass(failure);
    try {
      Failsafe.with(retrying(away)).run(() -> attempt(opened -> {}));
    } catch (RuntimeException e) {
      throw failure(causeOf(e), away);
    }
  }

  void preview(List<Event<Result>> batchSoFar) {
    try {
      if (connection != null) {
        connection.preview(batchSoFar);
      }
    } catch (Exception e) {
      // The whole batch goes to a new connection, where a lasting failure shows again.
      close();
    }
  }

  /** Runs {@code action} until it succeeds or rows are refused, or else fails the job. */
  void run(Action action) throws RefusedRowsException {
    try {
      Failsafe.with(retries).run(() -> attempt(action));
    } catch (RuntimeException e) {
      if (causeOf(e) instanceof RefusedRowsException refused) {
        throw refused;
      }
      throw failure(causeOf(e), RetryingWriter::mayPass);
    }
  }

  private void attempt(Action action) throws Exception {
    try {
      if (connection == null) {
        connection = destination.open();
      }
      action.run(connection);
    } catch (RefusedRowsException e) {
      throw e;
    } catch (Exception e) {
      close();
      throw e;
    }
  }

  @Override
  public void close() {
    Destination.Connection closing = connection;
    connection = null;
    if (closing != null) {
      try {
        closing.close();
      } catch (Exception e) {
        // All that was sent on it has been confirmed, or will be sent again.
      }
    }
  }

  private RetryPolicy<Object> retrying(Predicate<Throwable> retried) {
    return RetryPolicy.builder()
        .handleIf((Throwable failure) -> retried.test(failure))
        .withMaxRetries(-1)
        .withBackoff(FIRST_PAUSE, LONGEST_PAUSE)
        .withDelayFn(RetryingWriter::askedPause)
        .withMaxDuration(ObjectUtils.max(delivery.patience(), FIRST_PAUSE.multipliedBy(2)))
        .onRetryScheduled(
            retry -> {
              if (retry.getAttemptCount() == 1) {
                System.err.printf(
                    "%s: %s; retrying for up to %s%n",
                    delivery.label(),
                    delivery.redactor().scrub(Causes.explain(retry.getLastException())),
                    patience());
              }
            })
        .build();
  }

  private RunException failure(Throwable cause, Predicate<Throwable> retried) {
    return delivery.failure(
        retried.test(cause) ? ", after retrying for " + patience() : "", Causes.explain(cause));
  }

  private static Throwable causeOf(RuntimeException e) {
    return e instanceof FailsafeException && e.getCause() != null ? e.getCause() : e;
  }

  private String patience() {
    return Span.format(delivery.patience());
  }

  private static boolean mayPass(Throwable failure) {
    if (failure instanceof DeliveryException known) {
      return !known.isPermanent();
    }
    return failure instanceof Exception
        && !(failure instanceof RefusedRowsException)
        && !(failure instanceof InterruptedException)
        && !Thread.currentThread().isInterrupted();
  }

  private static Duration askedPause(ExecutionContext<Object> attempt) {
    Throwable failure = attempt.getLastException();
    return failure instanceof DeliveryException known
        ? known.pause().map(pause -> ObjectUtils.max(pause, FIRST_PAUSE)).orElse(NOT_ASKED)
        : NOT_ASKED;
  }
}
