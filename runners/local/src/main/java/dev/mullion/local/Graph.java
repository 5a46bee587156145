package dev.mullion.local;

import dev.mullion.transforms.engine.MapShardFn;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.BoundedSource;
import org.apache.beam.sdk.io.Read;
import org.apache.beam.sdk.io.UnboundedSource;
import org.apache.beam.sdk.runners.TransformHierarchy;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.Impulse;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.reflect.DoFnSignature;
import org.apache.beam.sdk.transforms.reflect.DoFnSignatures;
import org.apache.beam.sdk.transforms.windowing.GlobalWindows;
import org.apache.beam.sdk.transforms.windowing.Never;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.TupleTag;
import org.jspecify.annotations.Nullable;

/** A pipeline's primitive transforms, each after those that feed it. */
record Graph(List<Node> nodes) {
  /** What a node does. */
  enum Kind {
    IMPULSE,
    BOUNDED_READ,
    UNBOUNDED_READ,
    /** Passes its inputs on as they are. */
    UNION,
    FUNCTION,
    /** One of Mullion's stateful steps. */
    SHARDS,
    /** A GroupByKey that fires once, at the end. */
    GROUP
  }

  /** One transform. Nodes are equal only to themselves. */
  static final class Node {
    final Kind kind;
    final PTransform<?, ?> transform;
    final List<PCollection<?>> inputs;
    final Map<TupleTag<?>, PCollection<?>> outputs;

    private Node(Kind kind, TransformHierarchy.Node applied, PTransform<?, ?> transform) {
      this.kind = kind;
      this.transform = transform;
      this.inputs = List.copyOf(applied.getInputs().values());
      this.outputs = new LinkedHashMap<>(applied.getOutputs());
    }

    PCollection<?> onlyOutput() {
      return outputs.values().iterator().next();
    }

    BoundedSource<?> boundedSource() {
      return ((Read.Bounded<?>) transform).getSource();
    }

    UnboundedSource<?, ?> unboundedSource() {
      return ((Read.Unbounded<?>) transform).getSource();
    }
  }

  /** Empty if the pipeline has a transform that is not one of the {@link Kind}s. */
  static Optional<Graph> of(Pipeline pipeline) {
    Collector collector = new Collector();
    pipeline.traverseTopologically(collector);
    return collector.supported ? Optional.of(new Graph(collector.nodes)) : Optional.empty();
  }

  boolean isStream() {
    return nodes.stream().anyMatch(node -> node.kind == Kind.UNBOUNDED_READ);
  }

  private static final class Collector extends Pipeline.PipelineVisitor.Defaults {
    final List<Node> nodes = new ArrayList<>();
    boolean supported = true;

    /** A read expands to a splittable function, which only wraps its source. */
    @Override
    public CompositeBehavior enterCompositeTransform(TransformHierarchy.Node applied) {
      PTransform<?, ?> transform = applied.getTransform();
      if (transform instanceof Read.Bounded<?> || transform instanceof Read.Unbounded<?>) {
        visitPrimitiveTransform(applied);
        return CompositeBehavior.DO_NOT_ENTER_TRANSFORM;
      }
      return CompositeBehavior.ENTER_TRANSFORM;
    }

    @Override
    public void visitPrimitiveTransform(TransformHierarchy.Node applied) {
      PTransform<?, ?> transform = applied.getTransform();
      Kind kind = kindOf(transform, applied);
      boolean global =
          applied.getOutputs().values().stream()
              .allMatch(out -> out.getWindowingStrategy().getWindowFn() instanceof GlobalWindows);
      if (kind == null || transform == null || !global) {
        supported = false;
      } else {
        nodes.add(new Node(kind, applied, transform));
      }
    }

    private static @Nullable Kind kindOf(
        @Nullable PTransform<?, ?> transform, TransformHierarchy.Node applied) {
      if (transform instanceof Impulse) {
        return Kind.IMPULSE;
      } else if (transform instanceof Read.Bounded<?>) {
        return Kind.BOUNDED_READ;
      } else if (transform instanceof Read.Unbounded<?> read) {
        return read.getSource().requiresDeduping() ? null : Kind.UNBOUNDED_READ;
      } else if (transform instanceof Flatten.PCollections<?>
          || transform instanceof Window.Assign<?>) {
        return Kind.UNION;
      } else if (transform instanceof GroupByKey<?, ?>) {
        PCollection<?> input = applied.getInputs().values().iterator().next();
        return input.getWindowingStrategy().getTrigger() instanceof Never.NeverTrigger
            ? Kind.GROUP
            : null;
      } else if (transform instanceof ParDo.MultiOutput<?, ?> parDo) {
        return parDo.getFn() instanceof MapShardFn<?, ?, ?>
            ? Kind.SHARDS
            : isPlain(parDo) ? Kind.FUNCTION : null;
      }
      return null;
    }

    private static boolean isPlain(ParDo.MultiOutput<?, ?> parDo) {
      DoFnSignature signature = DoFnSignatures.signatureForDoFn(parDo.getFn());
      return parDo.getSideInputs().isEmpty()
          && !signature.usesState()
          && !signature.usesTimers()
          && !signature.processElement().isSplittable()
          && signature.processElement().getSchemaElementParameters().isEmpty()
          && !DoFnSignatures.usesBundleFinalizer(parDo.getFn());
    }
  }
}
