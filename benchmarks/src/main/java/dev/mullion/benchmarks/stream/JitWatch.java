package dev.mullion.benchmarks.stream;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * Tells when this JVM has compiled its job. With every core busy that takes from a few seconds to
 * fifteen, by the engine, and until then a job runs at as little as half its steady speed.
 */
final class JitWatch {
  private static final Duration LOOK = Duration.ofSeconds(4);

  private static final Duration NEARLY_IDLE = LOOK.dividedBy(5);
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  private long startedAt = System.nanoTime();
  private long lookedAt = startedAt;
  private Duration compiling = compilingSoFar();

  /** Ask this often. */
  boolean hasSettled() {
    long now = System.nanoTime();
    if (now - lookedAt < LOOK.toNanos()) {
      return false;
    }
    Duration before = compiling;
    compiling = compilingSoFar();
    lookedAt = now;
    boolean quiet = compiling.minus(before).compareTo(NEARLY_IDLE) < 0;
    if (quiet && isCompiling()) {
      // A compilation is counted only when it ends, and one can hold up all others for many looks.
      startedAt = now;
      return false;
    }
    return quiet || now - startedAt >= PATIENCE.toNanos();
  }

  private static boolean isCompiling() {
    try {
      var commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
      Object queue =
          ManagementFactory.getPlatformMBeanServer()
              .invoke(commands, "compilerQueue", new Object[0], new String[0]);
      return queue.toString().contains("C2 CompilerThread");
    } catch (JMException e) {
      throw new IllegalStateException("the benchmark needs a HotSpot JVM", e);
    }
  }

  private static Duration compilingSoFar() {
    return Duration.ofMillis(ManagementFactory.getCompilationMXBean().getTotalCompilationTime());
  }
}
