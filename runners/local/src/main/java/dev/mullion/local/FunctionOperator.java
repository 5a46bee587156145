package dev.mullion.local;

import static java.util.Objects.requireNonNull;

import dev.mullion.local.Graph.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.beam.runners.core.DoFnRunner;
import org.apache.beam.runners.core.DoFnRunners;
import org.apache.beam.runners.core.NullSideInputReader;
import org.apache.beam.runners.core.StateInternals;
import org.apache.beam.runners.core.StepContext;
import org.apache.beam.runners.core.TimerInternals;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.DoFnSchemaInformation;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.util.WindowedValueMultiReceiver;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.WindowedValue;

/** Runs a {@code DoFn}, in bundles that begin with their first element. */
final class FunctionOperator implements LocalOperator {
  static final StepContext STATELESS =
      new StepContext() {
        @Override
        public StateInternals stateInternals() {
          throw new IllegalStateException("the function declares no state");
        }

        @Override
        public TimerInternals timerInternals() {
          throw new IllegalStateException("the function declares no timers");
        }
      };

  private final DoFnRunner<Object, Object> runner;
  private boolean inBundle;

  @SuppressWarnings("unchecked") // The pipeline's construction has checked these types.
  FunctionOperator(
      Node node,
      DoFn<?, ?> fn,
      StepContext context,
      Connections connections,
      PipelineOptions options) {
    var parDo = (ParDo.MultiOutput<Object, Object>) node.transform;
    PCollection<?> input = node.inputs.get(0);
    Map<TupleTag<?>, LocalOperator> outputs = new HashMap<>();
    Map<TupleTag<?>, Coder<?>> coders = new HashMap<>();
    node.outputs.forEach(
        (tag, output) -> {
          outputs.put(tag, connections.into(output));
          coders.put(tag, output.getCoder());
        });
    runner =
        DoFnRunners.simpleRunner(
            options,
            (DoFn<Object, Object>) fn,
            NullSideInputReader.empty(),
            new WindowedValueMultiReceiver() {
              @Override
              public <T> void output(TupleTag<T> tag, WindowedValue<T> element) {
                requireNonNull(outputs.get(tag)).accept(element);
              }
            },
            parDo.getMainOutputTag(),
            List.copyOf(parDo.getAdditionalOutputTags().getAll()),
            context,
            (Coder<Object>) input.getCoder(),
            coders,
            input.getWindowingStrategy(),
            DoFnSchemaInformation.create(),
            Map.of());
  }

  @Override
  @SuppressWarnings("unchecked")
  public void accept(WindowedValue<?> element) {
    inBundle().processElement((WindowedValue<Object>) element);
  }

  /** The function's runner, with a bundle begun. */
  DoFnRunner<Object, Object> inBundle() {
    if (!inBundle) {
      inBundle = true;
      runner.startBundle();
    }
    return runner;
  }

  @Override
  public void finishBundle() {
    if (inBundle) {
      inBundle = false;
      runner.finishBundle();
    }
  }
}
