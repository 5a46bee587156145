package dev.mullion.job;

/** A mistake in the job or the arguments. The message is all that the user sees; exit status 2. */
public final class JobException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public JobException(String message) {
    super(message);
  }

  public JobException(String message, Throwable cause) {
    super(message, cause);
  }
}
