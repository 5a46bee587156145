package dev.mullion.cluster;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** Finds ports on loopback. */
public final class Ports {
  public static final String HOST = "127.0.0.1";

  /**
   * Below the range from which the system hands out ports, so that no connection takes a server's
   * port while the server is down.
   */
  private static final AtomicInteger NEXT =
      new AtomicInteger(ThreadLocalRandom.current().nextInt(15_000, 30_000));

  private Ports() {}

  public static int free() {
    return freeOr(NEXT.getAndIncrement());
  }

  /** {@code wanted} if it is free, or else another. */
  static int freeOr(int wanted) {
    try (ServerSocket probe = new ServerSocket(wanted, 1, InetAddress.getLoopbackAddress())) {
      return probe.getLocalPort();
    } catch (IOException taken) {
      return free();
    }
  }
}
