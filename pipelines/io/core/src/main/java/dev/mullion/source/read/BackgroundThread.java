package dev.mullion.source.read;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Makes the thread on which a reader does what may block. */
public final class BackgroundThread {
  private BackgroundThread() {}

  /** A daemon, since a read from a silent pipe cannot be interrupted. */
  public static ExecutorService named(String name) {
    return Executors.newSingleThreadExecutor(
        task -> {
          Thread thread = new Thread(task, name);
          thread.setDaemon(true);
          return thread;
        });
  }
}
