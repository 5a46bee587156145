package dev.mullion.jobfile;

import dev.mullion.aggregate.Compute;
import dev.mullion.aggregate.Scope;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.plan.Emit;
import dev.mullion.plan.RunningOperation;
import dev.mullion.plan.StepKey;
import dev.mullion.plan.TrailingOperation;
import dev.mullion.transforms.Running;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads {@code running} and {@code trailing}, which answer each event with aggregates. */
final class PerEventReader {
  private static final Duration DEFAULT_LATENESS =
      Duration.ofMillis(Running.DEFAULT_LATENESS.getMillis());

  private PerEventReader() {}

  static OperationDraft running(StepSettings step) {
    Setting ttl =
        step.own().only("ttl").require("ttl", "1d, or ttl: never to keep every key for good");
    StepKey key = step.key();
    Emit emit = emit(step.all());
    Scope scope = emit.immediate() ? Scope.EVENT : Scope.SEQUENCE;
    Compute compute = step.compute(scope, StepKey.NONE, key.names());
    return new OperationDraft(
        new RunningOperation(ttl.durationOrNever().orElse(null), emit, compute),
        step.input().finalRowsBy(key.names()),
        step.fields().plus(compute.types()));
  }

  static OperationDraft trailing(StepSettings step) {
    StepKey key = step.key();
    Emit emit = emit(step.all());
    Compute compute = step.compute(Scope.EVENT, StepKey.NONE, List.of());
    Map<String, Duration> ranges = new LinkedHashMap<>();
    for (Setting range : step.chosen().list()) {
      if (ranges.put(range.text().replaceAll("[\\s+]", ""), range.positiveDuration()) != null) {
        throw range.invalid("is listed twice; remove one");
      }
    }
    if (ranges.isEmpty()) {
      throw step.chosen().invalid("is empty; list the ranges, as in [1h, 1d]");
    }
    var trailing = new TrailingOperation(ranges, step.all().isOn("exclude_current"), emit, compute);
    return new OperationDraft(
        trailing, step.input().finalRowsBy(key.names()), step.fields().plus(trailing.added()));
  }

  private static Emit emit(Settings step) {
    boolean immediate = step.picks("emit", "watermark", "immediate");
    if (!immediate) {
      step.refuse(
          "allowed_lateness",
          "needs emit: immediate, since an exact answer cannot be corrected; to wait longer for events, raise the source's lag");
    }
    return new Emit(
        immediate, step.find("allowed_lateness").map(Setting::duration).orElse(DEFAULT_LATENESS));
  }
}
