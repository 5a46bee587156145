package dev.mullion.sink.outbox;

/** The job cannot go on without showing rows twice. Starting it again would not help. */
public final class WouldRepeatException extends Exception {
  private static final long serialVersionUID = 1;

  WouldRepeatException(String message) {
    super(message);
  }
}
