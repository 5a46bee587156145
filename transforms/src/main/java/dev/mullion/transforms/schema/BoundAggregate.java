package dev.mullion.transforms.schema;

import dev.mullion.transforms.combine.AggregateFn;
import java.io.Serializable;
import org.apache.beam.sdk.coders.CoderRegistry;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate of the input's elements, once their schema is known.
 *
 * @param result the type of its field, and how its output gets there
 */
record BoundAggregate(AggregateFn<Object, ?> fn, FieldMapping result) implements Serializable {
  /** Binds an aggregate, and throws {@link IllegalArgumentException} if the input does not fit. */
  interface Binder {
    BoundAggregate bind(ElementFields<Object> input, CoderRegistry registry);
  }

  /** One whose output is a field's value as it is, or null. */
  static BoundAggregate of(AggregateFn<Object, ?> fn, FieldType type) {
    return new BoundAggregate(fn, FieldMapping.plain(type.withNullable(true)));
  }

  /** {@code fn} of what {@code input} reads, which the caller has found to be of its type. */
  @SuppressWarnings("unchecked")
  static <V, O> AggregateFn<Object, O> reading(
      SerializableFunction<Object, @Nullable Object> input, AggregateFn<V, O> fn) {
    return ((AggregateFn<Object, O>) fn).of(input);
  }
}
