package dev.mullion.plan;

import dev.mullion.flow.Shape;
import dev.mullion.flow.SourceFields;
import dev.mullion.source.Demand;
import dev.mullion.source.Source;
import java.util.List;

/** A source, with what the job asks of its rows. */
public record PlannedSource(String name, Source source, SourceFields fields) {
  public PlannedSource {
    fields.declare(source.schema());
  }

  public Demand demand() {
    return fields.demand();
  }

  Shape shape() {
    return Shape.of(fields, List.of(), source.timing());
  }
}
