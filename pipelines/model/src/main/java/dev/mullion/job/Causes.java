package dev.mullion.job;

import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Puts a client library's failure into words. */
public final class Causes {
  private Causes() {}

  /** The innermost message. It may hold a secret, so {@linkplain Redactor#scrub scrub} it. */
  public static String explain(Throwable failure) {
    List<Throwable> chain = ExceptionUtils.getThrowableList(failure);
    for (int i = chain.size() - 1; i >= 0; i--) {
      String message = chain.get(i).getMessage();
      if (message != null && !message.isBlank()) {
        return message.strip();
      }
    }
    return failure.getClass().getSimpleName();
  }
}
