package dev.mullion.flink;

import java.util.OptionalInt;
import org.apache.beam.sdk.transforms.windowing.PaneInfo;
import org.apache.beam.sdk.values.WindowedValue;
import org.apache.beam.sdk.values.WindowedValues;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.flink.metrics.SimpleCounter;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.CountingOutput;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.tasks.WatermarkGaugeExposingOutput;
import org.apache.flink.util.OutputTag;

/**
 * Makes a step's operator label each output with the key group that it came from. A later operator
 * of the same worker can then keep state that moves with the step's at a rescale, with no shuffle.
 *
 * <p>The label is the index of Beam's pane, which every function hands on and no step uses.
 */
final class KeyGroupLabels {
  private static final String OUTPUT = "output";

  private KeyGroupLabels() {}

  static void addTo(StreamNode step) throws IllegalAccessException {
    AdjustedOperator.putAt(step, KeyGroupLabels::labelOutputOf);
  }

  /** How many key groups the operator has, over all its workers. */
  static int groupsOf(AbstractStreamOperator<?> operator) {
    return operator
        .getContainingTask()
        .getEnvironment()
        .getTaskInfo()
        .getMaxNumberOfParallelSubtasks();
  }

  /** Empty for rows that came through no stateful step. */
  static OptionalInt of(WindowedValue<?> element) {
    PaneInfo pane = element.getPaneInfo();
    return pane.getTiming() == PaneInfo.Timing.EARLY
        ? OptionalInt.of((int) pane.getIndex())
        : OptionalInt.empty();
  }

  private static <T> void labelOutputOf(AbstractStreamOperator<T> step)
      throws IllegalAccessException {
    @SuppressWarnings("unchecked") // As Flink sets it up.
    var plain =
        (WatermarkGaugeExposingOutput<StreamRecord<T>>) FieldUtils.readField(step, OUTPUT, true);
    FieldUtils.writeField(step, OUTPUT, new Labelling<>(plain, step), true);
  }

  /** Extends the one output that forwards all else in each of Flink's releases. */
  private static final class Labelling<T> extends CountingOutput<T> {
    private final AbstractStreamOperator<?> step;

    Labelling(WatermarkGaugeExposingOutput<StreamRecord<T>> plain, AbstractStreamOperator<?> step) {
      super(plain, new SimpleCounter());
      this.step = step;
    }

    @Override
    public void collect(StreamRecord<T> record) {
      super.collect(labelled(record));
    }

    @Override
    public <X> void collect(OutputTag<X> tag, StreamRecord<X> record) {
      super.collect(tag, labelled(record));
    }

    private <X> StreamRecord<X> labelled(StreamRecord<X> record) {
      WindowedValue<?> element = (WindowedValue<?>) record.getValue();
      int group = KeyGroupRangeAssignment.assignToKeyGroup(step.getCurrentKey(), groupsOf(step));
      PaneInfo label = PaneInfo.createPane(group == 0, false, PaneInfo.Timing.EARLY, group, -1);
      @SuppressWarnings("unchecked") // It differs from the record's own only in its pane.
      X same =
          (X)
              WindowedValues.of(
                  element.getValue(), element.getTimestamp(), element.getWindows(), label);
      return record.copy(same);
    }
  }
}
