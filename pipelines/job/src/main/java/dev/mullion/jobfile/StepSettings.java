package dev.mullion.jobfile;

import dev.mullion.aggregate.Compute;
import dev.mullion.aggregate.Scope;
import dev.mullion.expr.EventTime;
import dev.mullion.expr.Expression;
import dev.mullion.expr.ExpressionException;
import dev.mullion.expr.FieldTypes;
import dev.mullion.expr.Type;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.plan.NamedValue;
import dev.mullion.plan.StepKey;
import dev.mullion.plan.StreamShape;
import dev.mullion.row.Layout;
import dev.mullion.transforms.event.Timing;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One step's settings, with the readers that its kinds share. Each notes the fields it names. */
final class StepSettings {
  /** Takes note of a field that a setting names. */
  private interface Naming {
    void require(String field, Setting at);
  }

  private final Settings all;
  private final StepKind kind;
  private final PlanContext job;
  private final boolean processingTime;
  private final Map<Setting, StreamShape> inputs = new LinkedHashMap<>();
  private final List<Runnable> compilations = new ArrayList<>();
  private final List<Runnable> headerChecks = new ArrayList<>();
  private final Deque<BooleanSupplier> unsettled = new ArrayDeque<>();
  private final Map<Expression, String> written = new HashMap<>();
  private final List<String> from;
  private final StreamDraft input;
  private @Nullable StepKey key;
  private boolean readsEventTime;

  StepSettings(Settings all, StepKind kind, PlanContext job) {
    this.all = all;
    this.kind = kind;
    this.job = job;
    this.processingTime = all.picks("clock", "event", "processing");
    Setting written = all.require("from");
    this.input = UnionReader.read(this, written, kind.stateful());
    this.from = written.list().stream().map(Setting::text).toList();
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

  PlanContext job() {
    return job;
  }

  ZoneId zone() {
    return job.zone();
  }

  boolean isInProcessingTime() {
    return processingTime;
  }

  List<String> from() {
    return from;
  }

  /** How the rows of {@code from} come, on this step's clock. */
  StreamShape input() {
    return input.shape();
  }

  /** The fields of the rows of {@code from}. */
  Fields fields() {
    return input.fields();
  }

  /** The types of those fields. */
  FieldTypes types() {
    return typesOf(fields());
  }

  /** The rows of the source or step that {@code reference} names, on this step's clock. */
  StreamDraft inputNamedBy(Setting reference) {
    StreamDraft named = job.streamNamedBy(reference);
    inputs.put(reference, named.shape());
    StreamShape shape = processingTime ? named.shape().onWallClock() : named.shape();
    if (kind.stateful() && !shape.isBatch()) {
      // A late event is reported whole.
      named.fields().requireAll();
    }
    return new StreamDraft(shape, named.fields());
  }

  /** The timing of two of the step's inputs together. Blames {@code second} if there is none. */
  Timing timingOfBoth(Timing first, String firstName, Timing other, Setting second) {
    if (processingTime) {
      return Timing.of(first.kind()).union(Timing.of(other.kind())).onWallClock();
    }
    if (first.clock() != other.clock()) {
      throw second.invalid(
          "and %s are not on one clock: one has event times and the other the wall clock's; add clock: processing to this step"
              .formatted(firstName));
    }
    return first.union(other);
  }

  /** Refuses an input that has no final rows, for an operation that reads no others. */
  void requireFinalRows() {
    inputs.forEach(
        (reference, shape) -> {
          if (shape.isNeverFinal()) {
            throw reference.invalid(
                "has no final rows, which are all that %s reads, so it could never emit them: a global window is final only when its input ends, and this one never does; use a window that ends, such as {type: cumulating, size: 1d, every: 1m}"
                    .formatted(kind.key()));
          }
        });
  }

  /** Refuses an input whose rows have no time, for an operation that divides or measures time. */
  void requireTimes() {
    requireFinalRows();
    inputs.forEach(
        (reference, shape) -> {
          if (shape.isTimeless() && !processingTime) {
            throw reference.invalid(
                "has the rows of a global window, which have no time for this %s to go by; make it a window that ends, or add its rows up with window: {type: global}"
                    .formatted(kind.key()));
          }
        });
  }

  /** Whether any setting that reads the step's input names {@code event_time}. */
  boolean readsEventTime() {
    return readsEventTime;
  }

  /** Has {@code check} run each time that the sources' headers have been read. */
  void afterHeaders(Runnable check) {
    headerChecks.add(check);
  }

  /** Only the headers can say whether {@code event_time} is a time, or a field of the rows. */
  void runHeaderChecks() {
    if (readsEventTime) {
      compilations.forEach(Runnable::run);
    }
    headerChecks.forEach(Runnable::run);
  }

  /** The input's fields, followed by each of {@code other} with a prefix before its name. */
  Fields joinedTo(String prefix, Fields other) {
    PrefixedFields joined = new PrefixedFields(fields(), prefix, other);
    settleLater(joined::settle);
    return joined;
  }

  /** Takes fields that wait for the headers. The last to be taken asks those before it. */
  void settleLater(BooleanSupplier settle) {
    unsettled.addFirst(settle);
  }

  boolean settleFields() {
    boolean asked = false;
    for (BooleanSupplier settle : unsettled) {
      asked |= settle.getAsBoolean();
    }
    return asked;
  }

  /** The step's {@code key}, which has no fields if it is absent. */
  StepKey key() {
    if (key == null) {
      key = all.find("key").map(written -> keyOf(written, fields())).orElse(StepKey.NONE);
    }
    return key;
  }

  /** The step's {@code key}, for rows that hold it beside the fields {@code written}. */
  StepKey keyBeside(List<String> written) {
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
  StepKey otherKey(Settings operation, Fields otherSide) {
    StepKey own = key();
    Setting written = operation.find("key").or(() -> all.find("key")).orElse(null);
    if (written == null) {
      return own;
    } else if (written.isMapping() && !kind.stateful()) {
      // A table cannot reject a row, so its key is never computed.
      operation.refuse(
          "key", "names the table's columns, not expressions; list them, as in key: [id]");
      written.settings().entries().forEach(otherSide::require);
      return keyOfFields(own.names(), otherSide::typeOf);
    }
    StepKey other = keyOf(written, otherSide);
    if (other.names().size() != own.names().size()) {
      throw written.error(
          "%s's key %s must have as many fields as the step's key %s"
              .formatted(kind.key(), other.names(), own.names()));
    }
    return other;
  }

  private StepKey keyOf(Setting written, Fields of) {
    // A lookup finds its key in the row that goes on, which has no event_time added.
    Naming naming = kind.stateful() ? (field, at) -> require(of, field, at) : of::require;
    StepKey read;
    if (written.isMapping()) {
      List<NamedValue> parts = new ArrayList<>();
      named(written, List.of())
          .forEach(
              (name, text) ->
                  parts.add(
                      NamedValue.computed(name, compile(text, text.text(), of, naming, it -> it))));
      read = new StepKey(parts);
    } else {
      Set<String> names = new LinkedHashSet<>();
      for (Setting field : written.list()) {
        if (!names.add(field.text())) {
          throw field.invalid("is listed twice; remove one");
        }
        naming.require(field.text(), field);
      }
      read = keyOfFields(List.copyOf(names), typesOf(of));
    }
    checked(written, read::fields);
    return read;
  }

  private static StepKey keyOfFields(List<String> names, FieldTypes types) {
    return new StepKey(names.stream().map(name -> NamedValue.field(name, types)).toList());
  }

  /** The types of {@code fields} as a step's settings see them, {@code event_time} among them. */
  private static FieldTypes typesOf(Fields fields) {
    return field ->
        EventTime.isNamedBy(field) && !fields.hasMore() && !fields.surelyHas(field)
            ? Type.TIME
            : fields.typeOf(field);
  }

  private void require(Fields of, String field, Setting at) {
    readsEventTime |= EventTime.isNamedBy(field);
    requireUnlessEventTime(of, field, at);
  }

  private static void requireUnlessEventTime(Fields of, String field, Setting at) {
    if (EventTime.isNamedBy(field)) {
      of.requireIfPresent(field, at);
    } else {
      of.require(field, at);
    }
  }

  /** Notes that the setting {@code at} names a field of the input. */
  void requireOfInput(String field, Setting at) {
    require(fields(), field, at);
  }

  Expression expression(Setting text) {
    return expression(text, any -> any);
  }

  Expression condition(Setting text) {
    return expression(text, Expression::requireCondition);
  }

  /** An expression over the input, which {@code need} may refuse for its type. */
  Expression expression(Setting text, UnaryOperator<Expression> need) {
    return expression(text, text.text(), need);
  }

  /** The same, for {@code text} that is only a part of the setting {@code at}. */
  Expression expression(Setting at, String text, UnaryOperator<Expression> need) {
    return compile(at, text, fields(), this::requireOfInput, need);
  }

  /** A condition over the step's own {@code results}. */
  Expression conditionOver(Fields results, Setting text) {

    Supplier<Expression> compiler =
        () -> Expression.compile(text.text(), zone(), typesOf(results)).requireCondition();
    Expression condition = checked(text, compiler);
    condition.fields().forEach(field -> requireUnlessEventTime(results, field, text));
    afterHeaders(() -> checked(text, compiler));
    written.put(condition, text.toString());
    return condition;
  }

  private Expression compile(
      Setting at, String text, Fields of, Naming naming, UnaryOperator<Expression> need) {
    Supplier<Expression> compiler = () -> need.apply(Expression.compile(text, zone(), typesOf(of)));
    Expression expression = checked(at, compiler);
    expression.fields().forEach(field -> naming.require(field, at));
    compilations.add(() -> checked(at, compiler));
    written.put(expression, at.toString());
    return expression;
  }

  /** For each expression, the setting that holds it, as that may be printed. */
  Map<Expression, String> written() {
    return written;
  }

  /**
   * The step's {@code compute}.
   *
   * @param keyedBy the key whose fields' kinds its results carry
   * @param taken the fields that the step writes itself, which nothing computed may be named
   */
  Compute compute(Scope scope, StepKey keyedBy, List<String> taken) {
    Compute.Builder builder = Compute.builder(zone(), types(), scope).keyedBy(keyedBy.fields());
    for (Map.Entry<String, Setting> entry :
        named(all.require("compute", "{n: count(*)}"), taken).entrySet()) {
      Setting text = entry.getValue();
      checked(text, () -> builder.add(entry.getKey(), text.text()));
      builder.build().fields().forEach(field -> requireOfInput(field, text));
      compilations.add(
          () ->
              checked(
                  text,
                  () -> Compute.builder(zone(), types(), scope).add(entry.getKey(), text.text())));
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

  /**
   * Returns the {@code condition} of a setting that every result must pass, unless it never holds.
   * A parameter may switch a step off on purpose, so only what the file itself says is refused.
   */
  static Expression everTrue(Setting text, Expression condition) {
    if (isNeverTrue(text, condition)) {
      throw text.invalid(
          "is never true, so the step could never emit; name a field in it, with no single quotes around the name");
    }
    return condition;
  }

  static boolean isNeverTrue(Setting text, Expression condition) {
    return !text.hasReference()
        && condition.isConstant()
        && !Boolean.TRUE.equals(condition.constantValue());
  }

  /** Runs {@code maker}, and blames {@code at} for a value that it refuses. */
  static <T> T checked(Setting at, Supplier<T> maker) {
    try {
      return maker.get();
    } catch (ExpressionException | IllegalArgumentException e) {
      throw at.error(at.name() + ": " + e.getMessage());
    }
  }
}
