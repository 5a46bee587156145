package dev.mullion.cli;

import dev.mullion.job.JobException;
import dev.mullion.metrics.JobMetrics;
import dev.mullion.metrics.Owner;
import dev.mullion.plan.JobPlan;
import dev.mullion.run.BeamOptions;
import dev.mullion.run.RunObserver;
import dev.mullion.run.Summary;
import dev.mullion.transforms.event.Timing;
import dev.mullion.transforms.store.MeteredCells;
import io.prometheus.metrics.exporter.httpserver.HTTPServer;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.beam.sdk.metrics.MetricResults;

/** {@code --metrics [HOST:]PORT}: serves a run's {@link JobMetrics} for as long as it lasts. */
final class MetricsServer implements RunObserver, AutoCloseable {
  private static final Pattern ADDRESS =
      Pattern.compile("(?:(\\[[^\\]]+\\]|[^:\\[\\]/\\s]+):)?([0-9]{1,5})");
  private static final String LOOPBACK = "127.0.0.1";
  private static final int HIGHEST_PORT = 65_535;

  private final JobMetrics metrics;
  private final HTTPServer server;

  /** Listens at once, so that a port that is taken stops the run before it has done anything. */
  MetricsServer(String address, JobPlan plan, BeamOptions beam) {
    Matcher parts = ADDRESS.matcher(address);
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > HIGHEST_PORT) {
      throw new JobException(
          "--metrics takes a port up to 65535, or a host and a port, not \"%s\"; write 9464, or 0.0.0.0:9464 to serve other machines"
              .formatted(address));
    }
    String host = parts.group(1) == null ? LOOPBACK : parts.group(1);
    metrics =
        new JobMetrics(
            Owner.allOf(plan), plan.kind() != Timing.Kind.BATCH, System::currentTimeMillis);
    PrometheusRegistry registry = new PrometheusRegistry();
    registry.register(metrics);
    try {
      server =
          HTTPServer.builder()
              .hostname(host)
              .port(Integer.parseInt(parts.group(2)))
              .registry(registry)
              .buildAndStart();
    } catch (IOException e) {
      throw new JobException(
          "--metrics cannot listen on %s:%s (%s); choose a free port, and an address of this machine"
              .formatted(host, parts.group(2), e.getMessage()),
          e);
    }
    // A live job on Flink has checkpoints, whose size costs nothing to learn.
    if (plan.kind() != Timing.Kind.LIVE || !beam.support().runner().equals("FlinkRunner")) {
      MeteredCells.request(beam.options());
    }
    System.err.println("Metrics at http://" + host + ":" + server.getPort() + "/metrics");
  }

  @Override
  public void progress(Summary summary, MetricResults latest) {
    metrics.update(latest);
  }

  @Override
  public void close() {
    server.close();
  }
}
