package dev.mullion.flink;

import dev.mullion.job.JobException;
import dev.mullion.run.Resumption;
import dev.mullion.sink.outbox.Lineage;
import dev.mullion.sink.outbox.OutboxFn;
import dev.mullion.sink.outbox.Publisher;
import dev.mullion.sink.outbox.WouldRepeatException;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;

/** Puts an {@link OutboxOperator} in each sink of a job file that can deliver exactly once. */
final class Outboxes implements GraphEdit {
  private final Lineage lineage;

  /** Under {@code flink run}, the cluster may restore a checkpoint that this machine never saw. */
  private final boolean startIsKnown;

  Outboxes(FlinkPipelineOptions options, boolean fresh, Resumption resumption) {
    long since = fresh ? System.currentTimeMillis() : Long.MIN_VALUE;
    if (resumption instanceof Resumption.From from) {
      since = from.saved().takenAt();
    }
    lineage = new Lineage(options.getJobName(), since, Map.of());
    startIsKnown =
        !(resumption instanceof Resumption.Unread)
            && Target.placeOf(options) != Target.Place.FLINK_RUN;
  }

  /** In Flink's other mode, a checkpoint's state may be ahead of its sources' positions. */
  static boolean workWith(FlinkPipelineOptions options) {
    return options.isStreaming()
        && options.getCheckpointingInterval() > 0
        && options.getCheckpointingMode().equals("EXACTLY_ONCE");
  }

  @Override
  public void applyTo(StreamGraph graph) throws IllegalAccessException {
    Map<StreamNode, OutboxFn> sinks = BeamOperators.running(OutboxFn.class, graph);
    Optional<OutboxFn> first =
        sinks.values().stream()
            .filter(OutboxFn::isExactlyOnce)
            .min(Comparator.comparing(OutboxFn::sink));
    String run = UUID.randomUUID().toString();
    for (Map.Entry<StreamNode, OutboxFn> node : sinks.entrySet()) {
      OutboxFn sink = node.getValue();
      if (sink.isExactlyOnce() && startIsKnown) {
        refuseEarly(sink);
      }
      BeamOperators.replace(
          node.getKey(), new OutboxOperator(sink, first.orElse(sink), run, lineage));
    }
  }

  /** The workers check too, but a detached launch would not hear of it. */
  private void refuseEarly(OutboxFn sink) {
    try (Publisher publisher = new Publisher(sink, sink, lineage, 0)) {
      publisher.check();
    } catch (WouldRepeatException e) {
      throw new JobException(String.valueOf(e.getMessage()), e);
    }
  }
}
