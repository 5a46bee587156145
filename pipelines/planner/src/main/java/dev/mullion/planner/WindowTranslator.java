package dev.mullion.planner;

import dev.mullion.aggregate.Aggregated;
import dev.mullion.aggregate.Compute;
import dev.mullion.aggregate.Inputs;
import dev.mullion.aggregate.KindsCarry;
import dev.mullion.plan.Step;
import dev.mullion.plan.WindowGeometry.AlignedWindows;
import dev.mullion.plan.WindowGeometry.CountedWindows;
import dev.mullion.plan.WindowOperation;
import dev.mullion.row.Key;
import dev.mullion.row.Layout;
import dev.mullion.sink.Feed.Panes;
import dev.mullion.step.Keyed;
import dev.mullion.step.SessionGap;
import dev.mullion.step.SizedWindowRows;
import dev.mullion.step.WindowRows;
import dev.mullion.transforms.BatchResults;
import dev.mullion.transforms.PerKey;
import dev.mullion.transforms.WindowResult;
import java.util.List;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.values.KV;

/** Builds {@code window}. */
final class WindowTranslator {
  private WindowTranslator() {}

  static Flow translate(StepBuilder builder, WindowOperation window) {
    Step step = builder.step();

    WindowRows rows =
        new WindowRows(
            step.name(),
            Layout.of(step.schema().names()),
            window.compute(),
            window.geometry() instanceof CountedWindows counted ? counted.size() : null,
            window.hasPanes(),
            builder.origins());
    if (!window.sizes().isEmpty()) {
      return severalSizes(builder, window, rows);
    }
    SessionGap gap = SessionGap.of(window);
    BatchResults<Key, ?, WindowResult<Aggregated>> results =
        gap == null ? aggregate(builder, window) : aggregateWithGaps(builder, window, gap);
    return window.hasPanes() ? builder.revisedRows(results, rows) : builder.rows(results, rows);
  }

  private static Flow severalSizes(
      StepBuilder builder, WindowOperation window, WindowRows ofOneSize) {
    Compute compute = window.compute();
    int longest =
        List.copyOf(window.sizes().values()).indexOf(((AlignedWindows) window.geometry()).size());
    PerKey<Key, Keyed<Inputs>, WindowResult<List<Aggregated>>> sizes =
        window.severalSizes().perKeyOverEvents(compute.<Keyed<Inputs>>combineFn(Keyed::value));
    var results =
        builder.stateful(
            builder.keyedInputs(compute, false),
            mayBeEmpty(window)
                ? new SizedWindowRows.LongestKindsCarry(longest).across(sizes)
                : sizes);
    var rows =
        new SizedWindowRows(
            ofOneSize, List.copyOf(window.sizes().values()), window.zone(), longest);
    return window.hasPanes() ? builder.revisedRows(results, rows) : builder.rows(results, rows);
  }

  private static BatchResults<Key, Keyed<Inputs>, WindowResult<Aggregated>> aggregate(
      StepBuilder builder, WindowOperation window) {
    Compute compute = window.compute();
    return builder.stateful(
        builder.keyedInputs(compute, false),
        keepingKinds(
            window,
            window.definition().perKeyOverEvents(compute.<Keyed<Inputs>>combineFn(Keyed::value))));
  }

  private static BatchResults<Key, Keyed<KV<Inputs, Long>>, WindowResult<Aggregated>>
      aggregateWithGaps(StepBuilder builder, WindowOperation window, SessionGap gap) {
    Compute compute = window.compute();
    return builder.stateful(
        builder.keyed(
            builder.step().key(),
            KvCoder.of(Inputs.coder(), VarLongCoder.of()),
            row -> KV.of(compute.inputsOf(row), gap.millisOf(row)),
            false),
        keepingKinds(
            window,
            window
                .definition()
                .perKeyOverEvents(
                    keyed -> org.joda.time.Duration.millis(keyed.value().getValue()),
                    compute.<Keyed<KV<Inputs, Long>>>combineFn(keyed -> keyed.value().getKey()))));
  }

  private static <V> PerKey<Key, V, WindowResult<Aggregated>> keepingKinds(
      WindowOperation window, PerKey<Key, V, WindowResult<Aggregated>> windows) {
    return mayBeEmpty(window) ? new KindsCarry().across(windows) : windows;
  }

  /** A filled window, or a discarding pane with nothing new, is a result of no events. */
  private static boolean mayBeEmpty(WindowOperation window) {
    return !window.fill().isZero() || window.panes() == Panes.DISCARDING;
  }
}
