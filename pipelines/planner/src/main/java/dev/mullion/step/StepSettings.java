package dev.mullion.step;

import dev.mullion.aggregate.Compute;
import dev.mullion.expr.Expression;
import dev.mullion.expr.ExpressionException;
import dev.mullion.expr.FieldTypes;
import dev.mullion.flow.Fields;
import dev.mullion.flow.Shape;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.row.KeyFields;
import dev.mullion.row.Layout;
import dev.mullion.transforms.event.Timing;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One step's settings, with the readers that its kinds share. Each notes the fields it names. */
final class StepSettings {
  private final Settings all;
  private final StepKind kind;
  private final Surroundings job;
  private final List<String> inputs = new ArrayList<>();
  private final boolean processingTime;
  private final Shape input;
  private final List<Runnable> compilations = new ArrayList<>();
  private @Nullable KeySetting key;
  private @Nullable String otherKeyFormulas;
  private @Nullable EventTime eventTime;

  StepSettings(Settings all, StepKind kind, Surroundings job) {
    this.all = all;
    this.kind = kind;
    this.job = job;
    this.processingTime = all.picks("clock", "event", "processing");
    this.input = inputNamedBy(all.require("from"));
  }

  String name() {
    return all.name();
  }

  Settings all() {
    return all;
  }

  /** The value of the key that chose the step's kind. */
  Setting chosen() {
    return all.require(kind.key());
  }

  /** The settings under the key that chose the step's kind. */
  Settings own() {
    return chosen().settings();
  }

  Surroundings job() {
    return job;
  }

  ZoneId zone() {
    return job.zone();
  }

  boolean isInProcessingTime() {
    return processingTime;
  }

  /** The rows of {@code from}, on this step's clock. */
  Shape input() {
    return input;
  }

  /** The rows of the source or step that {@code reference} names, on this step's clock. */
  Shape inputNamedBy(Setting reference) {
    Shape shape = job.shapeOf(reference);
    inputs.add(reference.text());
    if (processingTime) {
      shape = shape.withTiming(ProcessingTime.timingAfter(shape.timing()));
    }
    if (kind.stateful() && shape.timing().kind() != Timing.Kind.BATCH) {
      // A late event is reported whole.
      shape.fields().requireAll();
    }
    return shape;
  }

  List<String> inputs() {
    return List.copyOf(inputs);
  }

  /** Set if any of the step's settings names {@code event_time}. */
  @Nullable EventTime eventTime() {
    return eventTime;
  }

  /** Refuses the mistakes that show once the headers have said what {@code event_time} is. */
  void checkTypes() {
    if (eventTime != null) {
      compilations.forEach(Runnable::run);
    }
  }

  /** The types of the input's fields. */
  FieldTypes types() {
    return EventTime.typesOf(input.fields());
  }

  /** The step's {@code key}, which has no fields if it is absent. */
  KeyFields key() {
    return keySetting().fields();
  }

  KeySetting keySetting() {
    if (key == null) {
      key = all.find("key").map(written -> keyOf(written, input.fields())).orElse(KeySetting.NONE);
    }
    return key;
  }

  /** The step's {@code key}, for rows that hold it beside the fields {@code written}. */
  KeyFields keyBeside(List<String> written) {
    Optional<Setting> mapping = all.find("key").filter(Setting::isMapping);
    if (mapping.isPresent()) {
      named(mapping.get(), written);
      return key();
    }
    for (Setting field : all.find("key").map(Setting::list).orElse(List.of())) {
      if (Layout.of(written).indexOf(field.text()) != Layout.ABSENT) {
        throw field.invalid(
            "is also a field that this step writes; copy it to another name with set, and use that");
      }
    }
    return key();
  }

  /** The key of a join's or lookup's other side: its own {@code key}, or else the step's. */
  KeyFields otherKey(Settings operation, Fields otherSide) {
    Setting written = operation.find("key").or(() -> all.find("key")).orElse(null);
    if (written == null) {
      return key();
    } else if (written.isMapping() && !kind.stateful()) {
      return columnsNamedBy(written, operation, otherSide);
    }
    KeySetting setting = keyOf(written, otherSide);
    otherKeyFormulas = setting.formulas();
    KeyFields other = setting.fields();
    if (other.names().size() != key().names().size()) {
      throw written.error(
          "%s's key %s must have as many fields as the step's key %s"
              .formatted(kind.key(), other.names(), key().names()));
    }
    return other;
  }

  /** The expressions of a join's other key, if it has any. */
  @Nullable String otherKeyFormulas() {
    return otherKeyFormulas;
  }

  /** A table cannot reject a row, so its key is never computed. */
  private KeyFields columnsNamedBy(Setting mapping, Settings lookup, Fields table) {
    lookup.refuse("key", "names the table's columns, not expressions; list them, as in key: [id]");
    mapping.settings().entries().forEach(table::require);
    return KeyFields.of(key().names());
  }

  private KeySetting keyOf(Setting written, Fields of) {
    // A lookup finds its key in the row that goes on, which has no event_time added.
    Naming naming = kind.stateful() ? (field, at) -> require(of, field, at) : of::require;
    FieldTypes types = EventTime.typesOf(of);
    KeySetting setting;
    if (written.isMapping()) {
      Map<String, Expression> expressions = new LinkedHashMap<>();
      named(written, List.of())
          .forEach((name, text) -> expressions.put(name, compile(text, types, naming, it -> it)));
      setting = KeySetting.ofExpressions(expressions);
    } else {
      setting = KeySetting.ofFields(fieldNames(written, naming), types);
    }
    checked(written, setting::fields);
    return setting;
  }

  /** Takes note of a field that a setting names. */
  private interface Naming {
    void require(String field, Setting at);
  }

  private void require(Fields of, String field, Setting at) {
    if (EventTime.isNamed(field)) {
      of.requireIfPresent(field, at);
      eventTime = new EventTime();
    } else {
      of.require(field, at);
    }
  }

  private void requireOfInput(String field, Setting at) {
    require(input.fields(), field, at);
  }

  /** A field of the input, or a list of different ones. */
  List<String> fieldNames(Setting list) {
    return fieldNames(list, this::requireOfInput);
  }

  private static List<String> fieldNames(Setting list, Naming naming) {
    Set<String> seen = new HashSet<>();
    for (Setting field : list.list()) {
      if (!seen.add(field.text())) {
        throw field.invalid("is listed twice; remove one");
      }
      naming.require(field.text(), field);
    }
    return list.list().stream().map(Setting::text).toList();
  }

  Expression expression(Setting text) {
    return expression(text, any -> any);
  }

  Expression condition(Setting text) {
    return expression(text, Expression::requireCondition);
  }

  /** An expression over the input, which {@code need} may refuse for its type. */
  Expression expression(Setting text, UnaryOperator<Expression> need) {
    return compile(text, types(), this::requireOfInput, need);
  }

  private Expression compile(
      Setting text, FieldTypes types, Naming naming, UnaryOperator<Expression> need) {
    Supplier<Expression> compiler =
        () -> need.apply(Expression.compile(text.text(), zone(), types));
    Expression expression = checked(text, compiler);
    expression.fields().forEach(field -> naming.require(field, text));
    compilations.add(() -> checked(text, compiler));
    return expression;
  }

  /**
   * The step's {@code compute}.
   *
   * @param keyedBy the key fields whose kinds its results carry
   * @param taken the fields that the step writes itself, which nothing computed may be named
   */
  Compute compute(KeyFields keyedBy, List<String> taken) {
    Compute.Builder builder = Compute.builder(zone(), types()).keyedBy(keyedBy);
    for (Map.Entry<String, Setting> entry :
        named(all.require("compute", "{n: count(*)}"), taken).entrySet()) {
      Setting text = entry.getValue();
      checked(text, () -> builder.add(entry.getKey(), text.text()));
      builder.build().fields().forEach(field -> requireOfInput(field, text));
      compilations.add(
          () ->
              checked(
                  text, () -> Compute.builder(zone(), types()).add(entry.getKey(), text.text())));
    }
    return builder.build();
  }

  /** A mapping from new fields' names to their expressions. */
  Map<String, Setting> named(Setting mapping, List<String> taken) {
    Map<String, Setting> entries = mapping.settings().entries();
    if (entries.isEmpty()) {
      throw mapping.invalid("is empty; add a field, as in name: expression");
    }
    Layout used = Layout.of(taken);
    for (Setting entry : entries.values()) {
      int clash = used.indexOf(entry.name());
      if (clash != Layout.ABSENT) {
        throw entry.error(
            "the rows of %s already have the field \"%s\"; give \"%s\" another name"
                .formatted(name(), used.name(clash), entry.name()));
      }
      used = used.plus(List.of(entry.name()));
    }
    return entries;
  }

  /** Runs {@code maker}, and blames {@code at} for a value that it refuses. */
  static <T> T checked(Setting at, Supplier<T> maker) {
    try {
      return maker.get();
    } catch (ExpressionException | IllegalArgumentException e) {
      throw at.error(at.name() + ": " + e.getMessage());
    }
  }

  /** {@code length} in the form that Beam and the library take. */
  static org.joda.time.Duration joda(java.time.Duration length) {
    return org.joda.time.Duration.millis(length.toMillis());
  }
}
