package dev.mullion.transforms.testing;

import dev.mullion.transforms.engine.Plan;
import dev.mullion.transforms.engine.ShardFn;
import dev.mullion.transforms.event.Timing;
import dev.mullion.transforms.runner.WatermarkSearch;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.runners.TransformHierarchy;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.reflect.DoFnSignatures;
import org.apache.beam.sdk.values.PCollection;

/** Finds a pipeline's TestStream, and the steps that search for its very watermark. */
final class StreamReaders extends Pipeline.PipelineVisitor.Defaults {
  /** A step, whose output watermark is the stream's less {@code delay}. */
  record Step(PCollection<?> output, long delay) {}

  private final List<TestStream<?>> scripts = new ArrayList<>();
  private final List<Step> steps = new ArrayList<>();
  private final Set<PCollection<?>> scripted = new HashSet<>();
  private final Set<PCollection<?>> hinted = new HashSet<>();

  /** Those after a step that may hold the watermark back. */
  private final Set<PCollection<?>> held = new HashSet<>();

  private StreamReaders() {}

  static StreamReaders in(Pipeline pipeline) {
    StreamReaders readers = new StreamReaders();
    pipeline.traverseTopologically(readers);
    return readers;
  }

  /** Null unless there is just one, since nothing orders the moves of two. */
  TestStream<?> script() {
    return scripts.size() == 1 ? scripts.get(0) : null;
  }

  List<Step> steps() {
    return steps;
  }

  @Override
  public CompositeBehavior enterCompositeTransform(TransformHierarchy.Node node) {
    if (!(node.getTransform() instanceof WatermarkSearch<?>)) {
      return CompositeBehavior.ENTER_TRANSFORM;
    }
    if (reads(node, held)) {
      held.addAll(node.getOutputs().values());
    } else if (reads(node, scripted)) {
      hinted.addAll(node.getOutputs().values());
    }
    return CompositeBehavior.DO_NOT_ENTER_TRANSFORM;
  }

  @Override
  public void visitPrimitiveTransform(TransformHierarchy.Node node) {
    if (node.getTransform() instanceof TestStream<?> script) {
      scripts.add(script);
      scripted.addAll(node.getOutputs().values());
    } else if (reads(node, held) || mayHold(node)) {
      held.addAll(node.getOutputs().values());
    } else if (reads(node, scripted)) {
      scripted.addAll(node.getOutputs().values());
    }
    if (reads(node, hinted) && node.getTransform() instanceof ParDo.MultiOutput<?, ?> parDo) {
      PCollection<?> output = node.getOutputs().get(parDo.getMainOutputTag());
      if (!(parDo.getFn() instanceof ShardFn<?, ?, ?> fn)) {
        steps.add(new Step(output, 0));
      } else if (fn.plan().timing().kind() == Timing.Kind.LIVE) {
        Plan<?, ?, ?> plan = fn.plan();
        steps.add(new Step(output, plan.unbatched() ? plan.outputTiming().delayMillis() : 0));
      }
    }
  }

  private static boolean mayHold(TransformHierarchy.Node node) {
    return node.getTransform() instanceof GroupByKey<?, ?>
        || (node.getTransform() instanceof ParDo.MultiOutput<?, ?> parDo
            && DoFnSignatures.usesTimers(parDo.getFn()));
  }

  private static boolean reads(TransformHierarchy.Node node, Set<PCollection<?>> collections) {
    return node.getInputs().values().stream().anyMatch(collections::contains);
  }
}
