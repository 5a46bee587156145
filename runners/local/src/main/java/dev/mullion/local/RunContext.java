package dev.mullion.local;

import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.beam.runners.core.metrics.MetricsContainerStepMap;
import org.apache.beam.sdk.metrics.MetricsEnvironment;
import org.apache.beam.sdk.options.PipelineOptions;
import org.jspecify.annotations.Nullable;

/**
 * What the threads of a run share.
 *
 * @param failure the first thing that went wrong, on which every thread stops
 */
record RunContext(
    Graph graph,
    PipelineOptions options,
    Limits limits,
    Spill spill,
    FunctionPool functions,
    MetricsContainerStepMap metrics,
    AtomicReference<@Nullable Throwable> failure) {

  /** Has the calling thread's metrics count as those of the worker {@code thread}. */
  void countAs(int thread) {
    MetricsEnvironment.setCurrentContainer(metrics.getContainer("worker-" + thread));
  }

  void fail(Throwable cause) {
    failure.compareAndSet(null, cause);
  }

  void stopIfFailed() {
    if (failure.get() != null) {
      throw new CancellationException();
    }
  }

  /** The operator of a node that keeps nothing between bundles. */
  LocalOperator stateless(Graph.Node node, int thread, Connections connections) {
    if (node.kind == Graph.Kind.UNION) {
      return connections.into(node.onlyOutput());
    }
    return new FunctionOperator(
        node, functions.get(node, thread), FunctionOperator.STATELESS, connections, options);
  }
}
