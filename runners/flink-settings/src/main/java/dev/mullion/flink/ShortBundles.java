package dev.mullion.flink;

import dev.mullion.transforms.engine.ManyEvents;
import java.time.Duration;
import java.util.List;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.runners.flink.translation.wrappers.streaming.DoFnOperator;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.reflect.DoFnSignatures;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeService;

/**
 * Ends the bundles of Mullion's own functions on time. Beam's operator holds the watermark while a
 * bundle is open, and finds a bundle's age by polling. So the delays of a chain add up, and an idle
 * job of a hundred operators keeps a core busy.
 */
final class ShortBundles {
  /** Beam's own polling cannot be turned off, only made rare. */
  private static final long RARELY = Duration.ofHours(1).toMillis();

  private ShortBundles() {}

  static void applyTo(StreamGraph graph, FlinkPipelineOptions options)
      throws IllegalAccessException {
    if (!options.isStreaming() || !options.getFinishBundleBeforeCheckpointing()) {
      return;
    }
    for (StreamNode node : graph.getStreamNodes()) {
      DoFnOperator<?, ?, ?> operator = BeamOperators.operatorOf(node);
      DoFn<?, ?> fn = BeamOperators.doFnOf(node);
      if (operator == null || fn == null || !fn.getClass().getName().startsWith("dev.mullion.")) {
        continue;
      }
      FieldUtils.writeField(operator, "maxBundleTimeMills", RARELY, true);
      if (takesBatchesOneByOne(fn) && precedesEveryShuffle(node, graph)) {
        FieldUtils.writeField(operator, "maxBundleSize", 1L, true);
      } else {
        AdjustedOperator.putAt(node, timedAt(options.getMaxBundleTimeMills()));
      }
    }
  }

  private static boolean takesBatchesOneByOne(DoFn<?, ?> fn) {
    Class<?> input = fn.getInputTypeDescriptor().getRawType();
    return (input == List.class || ManyEvents.class.isAssignableFrom(input))
        && DoFnSignatures.signatureForDoFn(fn).finishBundle() == null;
  }

  /** After a shuffle each shard gives small batches, and a bundle for each would cost too much. */
  private static boolean precedesEveryShuffle(StreamNode node, StreamGraph graph) {
    return node.getStateKeySerializer() == null
        && node.getInEdges().stream()
            .allMatch(edge -> precedesEveryShuffle(graph.getSourceVertex(edge), graph));
  }

  /** Has Beam's operator set a timer for each bundle as that begins. */
  private static AdjustedOperator.Adjustment timedAt(long millis) {
    return operator -> {
      Runnable timer = new BundleTimer((DoFnOperator<?, ?, ?>) operator, millis);
      FieldUtils.writeField(operator, "preBundleCallback", timer, true);
    };
  }

  private static final class BundleTimer implements Runnable {
    private final DoFnOperator<?, ?, ?> operator;
    private final long millis;
    private boolean isSet;

    BundleTimer(DoFnOperator<?, ?, ?> operator, long millis) {
      this.operator = operator;
      this.millis = millis;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if a timer does.
    public void run() {
      if (isSet) {
        return;
      }
      isSet = true;
      ProcessingTimeService clock = operator.getProcessingTimeService();
      clock.registerTimer(
          clock.getCurrentProcessingTime() + millis,
          time -> {
            isSet = false;
            // The one public method that ends the bundle and then passes the watermark on.
            operator.prepareSnapshotPreBarrier(0);
          });
    }
  }
}
