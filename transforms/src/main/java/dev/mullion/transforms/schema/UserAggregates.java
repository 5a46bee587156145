package dev.mullion.transforms.schema;

import dev.mullion.transforms.coder.CombineCoders;
import dev.mullion.transforms.combine.AggregateFn;
import dev.mullion.transforms.combine.AggregateFns;
import java.util.List;
import org.apache.beam.sdk.coders.CannotProvideCoderException;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderRegistry;
import org.apache.beam.sdk.coders.NullableCoder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.transforms.Combine.CombineFn;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.jspecify.annotations.Nullable;

/** Binds users' own CombineFns to fields. */
final class UserAggregates {
  private UserAggregates() {}

  /** {@code fn} of a field's values, into a field of the {@code stated} type or of its own. */
  static BoundAggregate ofField(
      FieldPath field, CombineFn<?, ?, ?> fn, @Nullable FieldType stated, CoderRegistry registry) {
    Class<?> takes = fn.getInputType().getRawType();
    if (field.valueClass() != Object.class && !takes.isAssignableFrom(field.valueClass())) {
      throw field.wrongType(
          "the function takes a %s, so use one that takes a %s, or convert the field first"
              .formatted(takes.getSimpleName(), field.valueClass().getSimpleName()));
    }
    return bind(field, field.type(), fn, stated, registry);
  }

  /** The same for a function that takes a Row of several fields. */
  static BoundAggregate ofFields(
      List<FieldPath> fields,
      CombineFn<Row, ?, ?> fn,
      @Nullable FieldType stated,
      CoderRegistry registry) {
    Schema schema =
        ResultSchema.of(fields.stream().map(it -> Schema.Field.of(it.name(), it.type())).toList());
    return bind(
        element ->
            Row.withSchema(schema)
                .attachValues(fields.stream().map(field -> field.apply(element)).toArray()),
        FieldType.row(schema),
        fn,
        stated,
        registry);
  }

  private static <I, A, O> BoundAggregate bind(
      SerializableFunction<Object, @Nullable Object> input,
      FieldType inputType,
      CombineFn<I, A, O> fn,
      @Nullable FieldType stated,
      CoderRegistry registry) {
    Coder<I> inputCoder = SchemaCoder.coderForFieldType(inputType.withNullable(false));
    try {

      AggregateFn<I, O> aggregate =
          fn instanceof AggregateFn<?, ?>
              ? own(fn)
              : AggregateFns.adapting(
                  fn,
                  CombineCoders.ofAccumulator(fn, registry, inputCoder),
                  NullableCoder.of(CombineCoders.ofOutput(fn, registry, inputCoder)));
      Coder<O> outputCoder = aggregate.outputCoder();
      Coder<?> values =
          outputCoder instanceof NullableCoder<?> nullable ? nullable.getValueCoder() : outputCoder;
      TypeDescriptor<?> output =
          fn.getOutputType().hasUnresolvedParameters()
              ? values.getEncodedTypeDescriptor()
              : fn.getOutputType();
      AggregateFn<Object, O> reading = BoundAggregate.reading(input, aggregate);
      if (stated != null) {
        requireHolds(stated, output);
        return BoundAggregate.of(reading, stated);
      }
      return values.equals(inputCoder)
          ? BoundAggregate.of(reading, inputType)
          : new BoundAggregate(reading, mappingOf(output, values));
    } catch (CannotProvideCoderException e) {
      throw new IllegalArgumentException(
          "the function's accumulator and output need coders; override its getAccumulatorCoder and getDefaultOutputCoder",
          e);
    }
  }

  @SuppressWarnings("unchecked") // They are the same type arguments.
  private static <I, O> AggregateFn<I, O> own(CombineFn<I, ?, O> fn) {
    return (AggregateFn<I, O>) fn;
  }

  private static void requireHolds(FieldType stated, TypeDescriptor<?> output) {
    Class<?> holds = FieldMapping.classOf(stated);
    Class<?> gives = output.getRawType();
    if (!holds.isAssignableFrom(gives) && !gives.isAssignableFrom(holds)) {
      throw new IllegalArgumentException(
          "the function returns a %s, which a field of type %s cannot hold; give only the field's name, or a type that fits"
              .formatted(gives.getSimpleName(), FieldPath.describe(stated)));
    }
  }

  private static FieldMapping mappingOf(TypeDescriptor<?> output, Coder<?> coder) {
    try {
      return coder instanceof SchemaCoder<?> rows
          ? FieldMapping.ofRows(rows).withNullable(true)
          : FieldMapping.of(output);
    } catch (FieldMapping.UnmappedException e) {
      throw new IllegalArgumentException(
          "the field's type cannot be told from the function's output (%s); in place of its name, give Schema.Field.of(name, type)"
              .formatted(output),
          e);
    }
  }
}
