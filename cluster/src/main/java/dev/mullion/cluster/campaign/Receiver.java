package dev.mullion.cluster.campaign;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.mullion.cluster.Ports;
import dev.mullion.cluster.audit.Evidence;
import dev.mullion.cluster.audit.Outlet;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** The other end of the job's HTTP sinks. It appends their rows to the evidence. */
final class Receiver {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final int port = Ports.free();

  /** When each row came, in epoch milliseconds. */
  private final List<Long> arrivals = new ArrayList<>();

  private volatile long hangsUntil;
  private volatile long losesUntil;

  Receiver(Evidence evidence, List<Outlet> outlets) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
    for (Outlet outlet : outlets) {
      if (outlet.medium() == Outlet.Medium.HTTP) {
        Path file = Files.createFile(evidence.fileOf(outlet));
        server.createContext("/" + outlet.name(), exchange -> take(exchange, file));
      }
    }
    server.setExecutor(Executors.newCachedThreadPool());
    server.start();
  }

  String url() {
    return "http://" + Ports.HOST + ":" + port;
  }

  /** Holds each request, and takes it afterwards even if its sender has died meanwhile. */
  void hangFor(Duration length) {
    hangsUntil = System.currentTimeMillis() + length.toMillis();
  }

  void loseRowsFor(Duration length) {
    losesUntil = System.currentTimeMillis() + length.toMillis();
  }

  synchronized int rowsSince(long epochMillis) {
    int first = arrivals.size();
    while (first > 0 && arrivals.get(first - 1) > epochMillis) {
      first--;
    }
    return arrivals.size() - first;
  }

  private void take(HttpExchange exchange, Path file) throws IOException {
    try (exchange) {
      JsonNode batch = JSON.readTree(exchange.getRequestBody());
      TimeUnit.MILLISECONDS.sleep(hangsUntil - System.currentTimeMillis());
      if (System.currentTimeMillis() > losesUntil) {
        keep(batch, file);
      }
      exchange.sendResponseHeaders(204, -1);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void keep(JsonNode batch, Path file) throws IOException {
    List<String> lines = new ArrayList<>();
    for (JsonNode row : batch) {
      lines.add(row.toString());
      arrivals.add(System.currentTimeMillis());
    }
    Files.write(file, lines, CREATE, APPEND);
  }
}
