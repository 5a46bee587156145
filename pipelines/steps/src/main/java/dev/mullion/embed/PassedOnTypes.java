package dev.mullion.embed;

import static java.util.Objects.requireNonNull;

import dev.mullion.plan.JobPlan;
import dev.mullion.plan.JoinOperation;
import dev.mullion.plan.LookupOperation;
import dev.mullion.plan.MatchOperation;
import dev.mullion.plan.NamedValue;
import dev.mullion.plan.RunningOperation;
import dev.mullion.plan.Step;
import dev.mullion.plan.StepOperation;
import dev.mullion.plan.TrailingOperation;
import dev.mullion.plan.WindowOperation;
import dev.mullion.row.Field;
import dev.mullion.row.Layout;
import dev.mullion.row.ValueType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;

/**
 * The Beam type of each field of a job's steps. A field that is passed on from an input keeps its
 * type, of which the job itself knows only the kind.
 */
final class PassedOnTypes {
  private final Map<String, Schema> inputs;
  private final JobPlan plan;
  private final Map<String, Step> steps = new HashMap<>();
  private final Map<List<String>, Optional<FieldType>> found = new HashMap<>();

  PassedOnTypes(JobPlan plan, Map<String, Schema> inputs) {
    this.plan = plan;
    this.inputs = inputs;
    plan.steps().forEach(step -> steps.put(step.name(), step));
  }

  /** The type that {@code field} had in an input, if it came from there unchanged. */
  Optional<FieldType> passedOn(String stream, String field) {
    Schema input = inputs.get(stream);
    if (input != null) {
      return inside(FieldType.row(input), field);
    }
    List<String> asked = List.of(stream, field);
    Optional<FieldType> type = found.get(asked);
    if (type == null) {
      // The check covers the fields that a step adds of itself, such as rank.
      ValueType kind = plan.schemaOf(stream).typeOf(field).value();
      type =
          inStep(requireNonNull(steps.get(stream)), field)
              .filter(it -> kind == ValueType.ANY || kind == BeamValues.valueTypeOf(it));
      found.put(asked, type);
    }
    return type;
  }

  private Optional<FieldType> inStep(Step step, String field) {
    List<String> names = step.schema().names();
    int root = Field.named(field).indexIn(Layout.of(names));
    if (root == Field.NESTED) {
      int dot = field.lastIndexOf('.');
      return passedOn(step.name(), field.substring(0, dot))
          .flatMap(row -> inside(row, field.substring(dot + 1)));
    }
    StepOperation operation = step.operation();
    if (indexOf(field, computedBy(operation)) != Layout.ABSENT) {
      return Optional.empty();
    }
    List<NamedValue> named = namedBy(step);
    int index = indexOf(field, NamedValue.namesOf(named));
    if (index != Layout.ABSENT) {
      return named.get(index).copied().flatMap(source -> inInputs(step, source));
    } else if (operation instanceof StepOperation.Explode explode
        && Layout.fold(explode.field()).equals(Layout.fold(field))) {
      return NamedValue.computed(field, explode.list())
          .copied()
          .flatMap(list -> inInputs(step, list))
          .map(FieldType::getCollectionElementType);
    } else if (operation instanceof JoinOperation join && field.startsWith(join.prefix())) {
      return passedOn(join.with(), field.substring(join.prefix().length()))
          .or(() -> inInputs(step, field));
    } else if (operation instanceof LookupOperation lookup && field.startsWith(lookup.prefix())) {
      return Optional.empty();
    }
    return inInputs(step, field);
  }

  private static List<String> computedBy(StepOperation operation) {
    if (operation instanceof WindowOperation window) {
      return List.copyOf(window.computed().keySet());
    } else if (operation instanceof TrailingOperation trailing) {
      return List.copyOf(trailing.added().keySet());
    } else if (operation instanceof RunningOperation running) {
      return running.compute().names();
    }
    return operation instanceof MatchOperation match ? match.compute().names() : List.of();
  }

  private static List<NamedValue> namedBy(Step step) {
    if (step.operation() instanceof StepOperation.SetFields set) {
      return set.fields();
    }
    return step.operation() instanceof StepOperation.SelectFields select
        ? select.fields()
        : step.key().parts();
  }

  /** The type on which all the step's inputs that have the field agree. */
  private Optional<FieldType> inInputs(Step step, String field) {
    List<Optional<FieldType>> types =
        step.from().stream()
            .filter(from -> plan.schemaOf(from).surelyHas(field))
            .map(from -> passedOn(from, field).map(type -> type.withNullable(true)))
            .distinct()
            .toList();
    return types.size() == 1 ? types.get(0) : Optional.empty();
  }

  /** The type at a path in a row or map, in any letter case. */
  static Optional<FieldType> inside(FieldType holder, String path) {
    Schema row = holder.getRowSchema();
    int index = row == null ? Layout.ABSENT : indexOf(path, row.getFieldNames());
    if (row != null && index != Layout.ABSENT) {
      return Optional.of(row.getField(index).getType());
    }
    int dot = path.indexOf('.');
    return dot < 0
        ? Optional.ofNullable(holder.getMapValueType())
        : inside(holder, path.substring(0, dot))
            .flatMap(inner -> inside(inner, path.substring(dot + 1)));
  }

  private static int indexOf(String field, List<String> names) {
    return Layout.of(names).indexOf(field);
  }
}
