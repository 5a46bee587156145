package dev.mullion.cluster.campaign;

/** The job has died or makes no progress, so the campaign cannot go on. */
final class JobStuckException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  JobStuckException(String message) {
    super(message);
  }
}
