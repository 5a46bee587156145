package dev.mullion.job;

/**
 * A failure of the run that the user can mend, such as a bad row or a sink that is down. It may be
 * thrown on a worker. The message is all that the user sees; exit status 1.
 */
public final class RunException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public RunException(String message) {
    super(message);
  }

  public RunException(String message, Throwable cause) {
    super(message, cause);
  }
}
