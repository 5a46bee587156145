package dev.mullion.step;

import dev.mullion.flow.Explanation;
import dev.mullion.flow.Explanation.Topic;
import dev.mullion.flow.Flow;
import dev.mullion.flow.Shape;
import dev.mullion.row.Row;
import java.util.List;

/**
 * A step that makes rows of each row alone.
 *
 * @param does what it does, in plain words
 */
record MappingStep(Shape shape, RowMapper mapper, String does) implements Operation {
  /** A step with no operation: it passes on the rows that its {@code where} keeps. */
  static MappingStep unchanged(StepSettings step) {
    return new MappingStep(
        step.input(), row -> List.of(row), "Passes each row on at once, unchanged.");
  }

  @Override
  public Flow build(Wiring wiring) {
    return wiring.stateless(mapper);
  }

  @Override
  public List<Row> preview(Row row, Row seen) {
    return mapper.map(row, seen);
  }

  @Override
  public void explain(Explanation out) {
    out.say(Topic.DOES, does);
  }
}
