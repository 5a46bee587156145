package dev.mullion.jobfile;

import dev.mullion.job.Setting;
import dev.mullion.plan.StreamShape;
import dev.mullion.sink.Feed.Panes;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a step's {@code from}: one source or step, or a list of them that are read as one. */
final class UnionReader {
  private UnionReader() {}

  /** Takes whether the step reads final rows alone, so that its inputs' panes do not matter. */
  static StreamDraft read(StepSettings step, Setting from, boolean finalRowsOnly) {
    List<Setting> references = from.list();
    if (references.isEmpty()) {
      throw from.invalid("is empty; name a source or a step");
    }
    Set<String> names = new LinkedHashSet<>();
    List<StreamDraft> inputs = new ArrayList<>();
    for (Setting reference : references) {
      if (!names.add(reference.text())) {
        throw reference.invalid("is listed twice, which would count its rows twice; remove one");
      }
      inputs.add(step.inputNamedBy(reference));
    }
    if (inputs.size() == 1) {
      return inputs.get(0);
    }

    StreamShape all = inputs.get(0).shape();
    for (int i = 1; i < inputs.size(); i++) {
      StreamShape next = inputs.get(i).shape();
      Setting reference = references.get(i);
      StreamShape both =
          new StreamShape(
              all.keyFields().equals(next.keyFields()) ? all.keyFields() : List.of(),
              step.timingOfBoth(all.timing(), references.get(0).text(), next.timing(), reference),
              all.panes() == Panes.SINGLE ? next.panes() : all.panes(),
              windowsOf(all.windows(), next.windows()),
              all.explodedPanes() || next.explodedPanes());
      if (!finalRowsOnly) {
        refuseUnlikePanes(all, next, both, reference);
      }
      all = both;
    }
    var fields =
        new UnionFields(
            String.join(" and ", names), inputs.stream().map(StreamDraft::fields).toList());
    step.settleLater(fields::settle);
    return new StreamDraft(all, fields);
  }

  /** The rows are those of windows only if every input has the same windows. */
  private static StreamShape.@Nullable Windows windowsOf(
      StreamShape.@Nullable Windows first, StreamShape.@Nullable Windows second) {
    if (first == null
        || second == null
        || !first.geometry().fingerprint().equals(second.geometry().fingerprint())) {
      return null;
    }
    return new StreamShape.Windows(
        first.step() + " and " + second.step(),
        first.geometry(),
        Stream.concat(first.additive().stream(), second.additive().stream()).distinct().toList(),
        first.early() && second.early(),
        first.timeless() || second.timeless());
  }

  /** A sink applies one rule to all the panes of its stream. */
  private static void refuseUnlikePanes(
      StreamShape before, StreamShape next, StreamShape both, Setting reference) {
    if (before.panes() != next.panes()
        && (before.panes() == Panes.DISCARDING || next.panes() == Panes.DISCARDING)) {
      throw reference.invalid(
          "and the input before it cannot be read as one: a sink would add up the discarding panes of one, and must not add up the rows of the other; give both the same panes, or each a sink of its own");
    }
    if ((before.revisesSessions() || next.revisesSessions()) && !both.revisesSessions()) {
      throw reference.invalid(
          "and the input before it cannot be read as one: a sink must withdraw the revised sessions of one, and the other has no such sessions; give both the same window, or each a sink of its own");
    }
  }
}
