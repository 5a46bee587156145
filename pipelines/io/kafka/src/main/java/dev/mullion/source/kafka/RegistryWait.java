package dev.mullion.source.kafka;

import dev.mullion.format.SchemaUnavailableException;
import java.util.function.Consumer;
import org.apache.kafka.common.errors.InterruptException;

/** Waits for a schema registry that is away, on a thread that has nothing else to do. */
final class RegistryWait {
  private static final long PAUSE_MILLIS = 200;

  /** Work that needs a schema. */
  interface Attempt<T> {
    T run() throws SchemaUnavailableException;
  }

  private final Consumer<String> announce;
  private boolean hasAnnounced;

  /** {@code announce} is told the problem, the first time that there is one. */
  RegistryWait(Consumer<String> announce) {
    this.announce = announce;
  }

  /** Tries until it works, or the thread is interrupted. */
  <T> T until(Attempt<T> attempt) {
    while (true) {
      try {
        return attempt.run();
      } catch (SchemaUnavailableException e) {
        if (!hasAnnounced) {
          announce.accept(String.valueOf(e.getMessage()));
          hasAnnounced = true;
        }
      }
      try {
        Thread.sleep(PAUSE_MILLIS);
      } catch (InterruptedException e) {
        throw new InterruptException(e);
      }
    }
  }
}
