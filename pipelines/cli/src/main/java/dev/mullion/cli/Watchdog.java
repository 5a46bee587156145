package dev.mullion.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.mullion.scratch.ScratchFolder;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;

/**
 * Sees that the process ends: soon after its heap runs out, and within a bounded time of a signal,
 * whatever its shutdown hooks do. It halts the JVM, so only {@link Main#main} may start it.
 *
 * <p>Its threads and its message are made beforehand, since later there may be no room for them.
 */
final class Watchdog {
  private static final long POLL_NANOS = MILLISECONDS.toNanos(50);
  private static final long TIDYING_NANOS = SECONDS.toNanos(3);
  private static final int RESERVE_BYTES = 2 << 20;

  /** Java does not say which signal began a shutdown, so this is SIGTERM's. */
  private static final int SIGNALLED = 143;

  private final Thread main = Thread.currentThread();
  private final OutputStream stderr = new FileOutputStream(FileDescriptor.err);
  private final byte[] advice;
  private final long hooksNanos;

  @SuppressWarnings("UnusedVariable") // Dropping it makes room for tidying up.
  private volatile byte @Nullable [] reserve = new byte[RESERVE_BYTES];

  private volatile boolean outOfMemory;
  private volatile boolean commandEnded;
  private volatile boolean ending;
  private volatile long haltAtNanos;
  private volatile int status = SIGNALLED;

  private Watchdog(List<String> arguments) {
    String message =
        MemoryAdvice.message(
            "the Java heap is full", arguments, /* ownsProcess= */ true, /* inWorker= */ false);
    advice = (message + "\n").getBytes(UTF_8);
    // Embedded Flink may take 20 s to cancel, and Kubernetes kills after 30.
    hooksNanos = SECONDS.toNanos(MemoryAdvice.usesFlink(arguments) ? 25 : 8);
  }

  /** Call it on the thread that will run the command. */
  static Watchdog start(List<String> arguments) {
    Watchdog watchdog = new Watchdog(arguments);
    Runtime.getRuntime().addShutdownHook(new Thread(watchdog::shuttingDown, "mullion-shutdown"));
    Thread.setDefaultUncaughtExceptionHandler(watchdog::uncaught);
    startDaemon("mullion-heap-watch", watchdog::watchThenTidy);
    startDaemon("mullion-deadline", watchdog::haltWhenDue);
    return watchdog;
  }

  /**
   * Standard error, which falls silent after the advice, since what then fails is only its echo.
   */
  OutputStream err() {
    return new OutputStream() {
      @Override
      public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        if (!outOfMemory) {
          stderr.write(bytes, offset, length);
        }
      }
    };
  }

  /** Ends the process once the command has, unless a signal or the heap has decided already. */
  void exit(int commandStatus) {
    synchronized (this) {
      commandEnded = true;
      if (!ending) {
        status = commandStatus;
      }
    }
    if (!outOfMemory) {
      System.exit(status);
    }
    ScratchFolder.closeAll();
    Runtime.getRuntime().halt(status);
  }

  private void shuttingDown() {
    haltWithin(hooksNanos + TIDYING_NANOS);
    // A runner that exits over the same lack of memory must not set the status.
    while (outOfMemory) {
      LockSupport.parkNanos(POLL_NANOS);
    }
  }

  private void uncaught(Thread thread, Throwable failure) {
    if (failure instanceof OutOfMemoryError) {
      ranOutOfMemory();
    } else {
      System.err.print("Exception in thread \"" + thread.getName() + "\" ");
      failure.printStackTrace();
    }
  }

  private void watchThenTidy() {
    try {
      HeapWatch heap = new HeapWatch();
      while (!isTimeToTidy()) {
        if (heap.isExhausted()) {
          ranOutOfMemory();
        }
        LockSupport.parkNanos(POLL_NANOS);
      }
    } catch (OutOfMemoryError e) {
      ranOutOfMemory();
    }
    while (true) {
      try {
        if (isTimeToTidy()) {
          ScratchFolder.closeAll();
          // This fails the run in the usual way, if there is room for that, and so ends its
          // summary.
          main.interrupt();
          return;
        }
      } catch (OutOfMemoryError e) {
        // Each worker that dies frees some.
      }
      LockSupport.parkNanos(POLL_NANOS);
    }
  }

  private boolean isTimeToTidy() {
    return ending && haltAtNanos - System.nanoTime() <= TIDYING_NANOS;
  }

  private void ranOutOfMemory() {
    synchronized (this) {
      if (outOfMemory || commandEnded) {
        return;
      }
      reserve = null;
      outOfMemory = true;
      status = ExitCode.SOFTWARE;
      haltWithin(TIDYING_NANOS);
    }
    try {
      stderr.write(advice);
    } catch (IOException e) {
      // No one is listening.
    }
  }

  private synchronized void haltWithin(long nanos) {
    long due = System.nanoTime() + nanos;
    if (!ending || due - haltAtNanos < 0) {
      haltAtNanos = due;
    }
    ending = true;
  }

  /** Does nothing else, so that nothing can hold it up. */
  private void haltWhenDue() {
    Runtime runtime = Runtime.getRuntime();
    while (!ending || haltAtNanos - System.nanoTime() > 0) {
      LockSupport.parkNanos(POLL_NANOS);
    }
    runtime.halt(status);
  }

  private static void startDaemon(String name, Runnable task) {
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    thread.start();
  }
}
