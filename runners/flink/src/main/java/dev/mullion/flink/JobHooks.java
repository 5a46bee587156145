package dev.mullion.flink;

import dev.mullion.metrics.Owner;
import dev.mullion.metrics.OwnerOptions;
import dev.mullion.source.read.AlignmentOptions;
import java.io.Serializable;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import org.apache.beam.runners.core.construction.SerializablePipelineOptions;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.SourceOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;

/**
 * Gives a job file's operators two things of their task that Beam keeps from them: the way to the
 * JobManager, for a {@link JobManagerBoard}, and the metric group, for {@link ReportedSeries}. The
 * operators themselves, their ids and their state stay Beam's.
 */
final class JobHooks {
  /** What is done in each task before a source's operator is made. */
  private interface Hook extends Serializable {
    void run(Environment task);
  }

  private JobHooks() {}

  /** Call it last, since it hides Beam's factories. */
  static void applyTo(StreamGraph graph, PipelineOptions options) throws IllegalAccessException {
    Map<String, Owner> owners = options.as(OwnerOptions.class).getMetricOwners();
    if (owners == null) {
      return;
    }
    for (StreamNode node : graph.getStreamNodes()) {
      Optional<ReportedSeries> series = seriesOf(node, owners);
      if (series.isPresent()) {
        hook(node, series.get());
      }
    }
  }

  /** Each transform's name begins with its owner's, and a sink's with that of what it reads. */
  private static Optional<ReportedSeries> seriesOf(StreamNode node, Map<String, Owner> owners) {
    String operator = node.getOperatorName().replaceFirst("^Source: ", "");
    return owners.entrySet().stream()
        .map(owner -> new ReportedSeries(owner.getKey(), owner.getValue()))
        .filter(
            each ->
                operator.startsWith(each.name() + ".") || operator.startsWith(each.name() + "/"))
        .max(Comparator.comparingInt(each -> each.name().length()));
  }

  private static void hook(StreamNode node, ReportedSeries series) throws IllegalAccessException {
    if (node.getOperatorFactory() instanceof SourceOperatorFactory<?> source) {
      BeamOperators.replace(node, hooked(source, series));
    } else if (node.getOperatorFactory() instanceof SimpleOperatorFactory<?>) {
      AdjustedOperator.putAt(
          node,
          operator ->
              series.addCountersTo(operator.getContainingTask().getEnvironment().getMetricGroup()));
    }
  }

  private static HookedSource<?> hooked(SourceOperatorFactory<?> beams, ReportedSeries series)
      throws IllegalAccessException {
    Object source = FieldUtils.readField(beams, "source", true);
    // Each task deserializes its factory, and so has options of its own, shared with its source.
    var options =
        (SerializablePipelineOptions)
            FieldUtils.readField(source, "serializablePipelineOptions", true);
    return new HookedSource<>(
        (Source<?, ?, ?>) source,
        (boolean) FieldUtils.readField(beams, "emitProgressiveWatermarks", true),
        task -> {
          series.addGaugesTo(task.getMetricGroup());
          series.addCountersTo(task.getMetricGroup());
          options
              .get()
              .as(AlignmentOptions.class)
              .setBacklogBoard(new JobManagerBoard(task.getGlobalAggregateManager()));
        });
  }

  private static final class HookedSource<T> extends SourceOperatorFactory<T> {
    private static final long serialVersionUID = 1;

    private final Hook hook;

    /** Beam's reader gives the watermarks itself. */
    HookedSource(Source<T, ?, ?> source, boolean emitsWatermarks, Hook hook) {
      super(source, WatermarkStrategy.noWatermarks(), emitsWatermarks);
      this.hook = hook;
    }

    @Override
    @SuppressWarnings("TypeParameterUnusedInFormals") // Flink's signature.
    public <O extends StreamOperator<T>> O createStreamOperator(
        StreamOperatorParameters<T> parameters) {
      hook.run(parameters.getContainingTask().getEnvironment());
      return super.createStreamOperator(parameters);
    }
  }
}
