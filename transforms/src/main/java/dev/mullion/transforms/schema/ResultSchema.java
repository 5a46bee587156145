package dev.mullion.transforms.schema;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.beam.sdk.schemas.Schema;

/** Puts together the fields of a result. */
final class ResultSchema {
  private ResultSchema() {}

  /** The schema of these fields, which must each have a name of their own. */
  static Schema of(List<Schema.Field> fields) {
    List<String> names = fields.stream().map(Schema.Field::getName).toList();
    Set<String> seen = new HashSet<>();
    for (String name : names) {
      if (!seen.add(name)) {
        throw new IllegalArgumentException(
            "a row would have two fields named \"%s\" (%s); rename one"
                .formatted(name, String.join(", ", names)));
      }
    }
    return new Schema(fields);
  }
}
