package dev.mullion.aggregate;

import dev.mullion.aggregate.Calls.Input;
import dev.mullion.aggregate.Calls.Output;
import dev.mullion.aggregate.Calls.Slot;
import dev.mullion.expr.Expression;
import dev.mullion.expr.ExpressionException;
import dev.mullion.expr.FieldTypes;
import dev.mullion.expr.Operator;
import dev.mullion.expr.Type;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Field;
import dev.mullion.row.KeyFields;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.transforms.KeepsValues;
import dev.mullion.transforms.event.Event;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.beam.sdk.transforms.Combine.CombineFn;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.jspecify.annotations.Nullable;

/**
 * A step's computed fields: aggregates, and arithmetic over them. It works in three stages, so that
 * the stateful one cannot fail on a bad value:
 *
 * <ol>
 *   <li>{@link #inputsOf} reads and checks a row, before the shuffle;
 *   <li>{@link #combineFn} aggregates, with the same result in any order and grouping;
 *   <li>{@link #valuesOf} does the arithmetic over the results.
 * </ol>
 *
 * <p>One that is {@link #continuing} also reads what the step stored when it had other aggregates.
 */
public final class Compute implements Serializable {
  /** In place of a start, for a window or run that begins with its first event. */
  public static final long AT_FIRST_EVENT = Long.MAX_VALUE;

  private final KeyFields key;
  private final List<String> names;
  private final Expression[] formulas;
  private final Input[] inputs;
  private final List<Slot> slots;
  private final List<Output> outputs;
  private final List<Field> ownFields;

  /** What the formulas read: each output, and then each of the event's own fields. */
  private final Layout resultLayout;

  private final Generations lineage;

  /** For each formula, the outputs that it reads. */
  private final List<BitSet> outputsRead;

  private Compute(Builder builder) {
    key = builder.key;
    names = List.copyOf(builder.names);
    formulas = builder.formulas.toArray(Expression[]::new);
    inputs = builder.calls.inputs.toArray(Input[]::new);
    slots = List.copyOf(builder.calls.slots);
    outputs = List.copyOf(builder.calls.outputs);
    Set<String> own = fieldsOf(Arrays.stream(formulas));
    ownFields = own.stream().map(Field::named).toList();
    // Outputs are found by their places, and have names that no field can take.
    resultLayout =
        Layout.of(Stream.concat(outputs.stream().map(output -> "\0"), own.stream()).toList());
    outputsRead = Arrays.stream(formulas).map(Compute::outputsReadBy).toList();
    lineage = new Generations(List.of(generation(text -> text, Event.MIN_TIME)));
  }

  private Compute(Compute written, Generations lineage) {
    key = written.key;
    names = written.names;
    formulas = written.formulas;
    inputs = written.inputs;
    slots = written.slots;
    outputs = written.outputs;
    ownFields = written.ownFields;
    resultLayout = written.resultLayout;
    outputsRead = written.outputsRead;
    this.lineage = lineage;
  }

  private static BitSet outputsReadBy(Expression formula) {
    BitSet read = new BitSet();
    if (formula.operator().kind() == Operator.Kind.AGGREGATE) {
      read.set(Integer.parseInt(formula.operator().name()));
    }
    formula.operands().forEach(operand -> read.or(outputsReadBy(operand)));
    return read;
  }

  /** These aggregates, as a checkpoint records them. */
  public Generation generation(UnaryOperator<String> redact, long since) {
    List<Generation.StoredCall> calls = new ArrayList<>();
    for (Output output : outputs) {
      int input = slots.get(output.slot()).input();
      calls.add(
          new Generation.StoredCall(
              redact.apply(output.text()), output.function().name(), output.slot(), input));
    }
    return new Generation(List.copyOf(calls), since);
  }

  /** This compute for a step that has had {@code generations}, the last of which is its own. */
  public Compute continuing(List<Generation> generations) {
    return generations.size() == 1 ? this : new Compute(this, new Generations(generations));
  }

  /** Starts a compute with one result for many rows, whose fields have the given types. */
  public static Builder builder(ZoneId zone, FieldTypes fields) {
    return builder(zone, fields, Scope.GROUP);
  }

  public static Builder builder(ZoneId zone, FieldTypes fields, Scope scope) {
    return new Builder(zone, fields, scope);
  }

  /** Gathers the computed fields one by one, so that a mistake can be traced to its line. */
  public static final class Builder {
    private final ZoneId zone;
    private final FieldTypes fieldTypes;
    private final Calls calls;
    private final List<String> names = new ArrayList<>();
    private final List<Expression> formulas = new ArrayList<>();
    private KeyFields key = KeyFields.of(List.of());

    private Builder(ZoneId zone, FieldTypes fieldTypes, Scope scope) {
      this.zone = zone;
      this.fieldTypes = fieldTypes;
      this.calls = new Calls(zone, scope);
    }

    /** Makes results carry the {@linkplain Aggregated#keyKinds kinds} of these fields. */
    public Builder keyedBy(KeyFields fields) {
      key = fields;
      return this;
    }

    /** Adds a field, or throws {@link ExpressionException}. */
    public Builder add(String name, String text) {
      formulas.add(Expression.compileOver(calls, text, zone, fieldTypes));
      names.add(name);
      return this;
    }

    public Compute build() {
      return new Compute(this);
    }
  }

  /** The computed fields, in the order of {@link #valuesOf}. */
  public List<String> names() {
    return names;
  }

  /** The type of each of the {@link #names}, in order. */
  public Map<String, Type> types() {
    Map<String, Type> types = new LinkedHashMap<>();
    for (int i = 0; i < formulas.length; i++) {
      types.put(names.get(i), formulas[i].type());
    }
    return types;
  }

  /** The fields that the aggregates, their filters and the formulas read. */
  public Set<String> fields() {
    return fieldsOf(
        Stream.concat(
            Arrays.stream(inputs).flatMap(it -> Stream.of(it.argument(), it.second(), it.filter())),
            Arrays.stream(formulas)));
  }

  /** Whether a formula names a field outside any aggregate. */
  public boolean readsOwnFields() {
    return !ownFields.isEmpty();
  }

  /** The fields whose values are added up by {@code sum}. */
  public Set<String> summedFields() {
    return fieldsOf(
        outputs.stream()
            .filter(output -> output.function() == AggregateFunction.SUM)
            .map(output -> inputs[slots.get(output.slot()).input()].argument()));
  }

  private static Set<String> fieldsOf(Stream<@Nullable Expression> expressions) {
    return expressions
        .filter(Objects::nonNull)
        .flatMap(expression -> expression.fields().stream())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /** The aggregates whose state grows with their input. */
  public List<String> keptValues() {
    return outputs.stream().filter(it -> it.function().keepsValues()).map(Output::text).toList();
  }

  /** The aggregates that the step's state began with, in order. Its shards each store this. */
  public String stateLabel() {
    return String.join(", ", lineage.firstTexts());
  }

  /** Takes what the aggregates need from a row, or throws {@link BadValueException}. */
  public Inputs inputsOf(Row row) {
    @Nullable Object[] values = new Object[inputs.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = inputs[i].read(row);
    }
    return new Inputs(keyKindsOf(row), lineage.newest(), values);
  }

  /** A new reader of the same inputs from column batches. */
  public InputReader inputReader() {
    return new InputReader(inputs, lineage.newest());
  }

  /** The kinds of the row's key, as its {@link Inputs} carry them. */
  public long keyKindsOf(Row row) {
    return key.kindsOf(row);
  }

  /**
   * The function over events whose values hold {@link Inputs}. It is a {@link KeepsValues} exactly
   * if there are {@link #keptValues}.
   */
  public <V> CombineFn<Event<V>, Accumulator, Aggregated> combineFn(
      SerializableFunction<V, Inputs> inputsOf) {
    return keptValues().isEmpty()
        ? new ComputeFn<>(inputsOf, slots, outputs, lineage)
        : new ValueKeepingFn<>(inputsOf, slots, outputs, lineage);
  }

  /**
   * A new array with a value for each of the {@link #names}.
   *
   * @throws BadValueException if arithmetic meets text, as {@code first(x) + 1} may
   */
  public @Nullable Object[] valuesOf(Aggregated aggregated) {
    return valuesOf(aggregated, null, AT_FIRST_EVENT);
  }

  /** The same, in answer to the event whose row is {@code own}. */
  public @Nullable Object[] valuesOf(Aggregated aggregated, Row own) {
    return valuesOf(aggregated, own, AT_FIRST_EVENT);
  }

  /**
   * The same for a window or range that begins at {@code start}. A field is null if any aggregate
   * in it began later than that, or than one of the events: a {@code coalesce} or a {@code CASE}
   * would otherwise make a wrong value of it.
   */
  public @Nullable Object[] valuesOf(Aggregated aggregated, @Nullable Row own, long start) {
    Aggregated results = lineage.newest() == 0 ? aggregated : lineage.asNewest(aggregated, start);
    @Nullable Object[] known = results.values();
    for (int i = 0; i < outputs.size(); i++) {
      MixedValues.refuse(outputs.get(i).function().reading, known[i], outputs.get(i).text());
    }
    if (own != null && !ownFields.isEmpty()) {
      known = Arrays.copyOf(known, resultLayout.size());
      for (int i = 0; i < ownFields.size(); i++) {
        known[outputs.size() + i] = ownFields.get(i).get(own);
      }
    }
    Row row = Row.of(resultLayout, known);
    boolean allKnown = results.unknown.isEmpty();
    @Nullable Object[] values = new Object[formulas.length];
    for (int i = 0; i < values.length; i++) {
      if (allKnown || !results.unknown.intersects(outputsRead.get(i))) {
        values[i] = formulas[i].evaluate(row);
      }
    }
    return values;
  }

  /** The computed fields in one spelling, as {@code {n: count(*), total: sum(amount)}}. */
  @Override
  public String toString() {
    return IntStream.range(0, formulas.length)
        .mapToObj(i -> names.get(i) + ": " + formulas[i])
        .collect(Collectors.joining(", ", "{", "}"));
  }
}
