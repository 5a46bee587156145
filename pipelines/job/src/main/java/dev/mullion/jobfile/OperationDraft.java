package dev.mullion.jobfile;

import dev.mullion.plan.StepOperation;
import dev.mullion.plan.StreamShape;
import java.util.function.Supplier;

/**
 * What a kind of step makes of its settings: the operation, and the rows that come out of it.
 *
 * @param operation asked for each time that a plan is made, so that it may rest on the headers
 */
record OperationDraft(Supplier<StepOperation> operation, StreamShape shape, Fields fields) {
  OperationDraft(StepOperation operation, StreamShape shape, Fields fields) {
    this(() -> operation, shape, fields);
  }
}
