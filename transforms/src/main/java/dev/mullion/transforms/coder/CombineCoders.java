package dev.mullion.transforms.coder;

import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.coders.CannotProvideCoderException;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderRegistry;
import org.apache.beam.sdk.schemas.NoSuchSchemaException;
import org.apache.beam.sdk.schemas.SchemaRegistry;
import org.apache.beam.sdk.transforms.Combine.CombineFn;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptor;

/**
 * Finds a CombineFn's coders. The function itself has the first word. Beam's default asks the coder
 * registry alone, which knows neither Rows nor the types that have only a schema.
 */
@Internal
public final class CombineCoders {
  private CombineCoders() {}

  public static <I, A> Coder<A> ofAccumulator(
      CombineFn<I, A, ?> fn, CoderRegistry registry, Coder<I> inputCoder)
      throws CannotProvideCoderException {
    try {
      return fn.getAccumulatorCoder(registry, inputCoder);
    } catch (CannotProvideCoderException e) {
      return byType(fn, 1, registry, e);
    }
  }

  public static <I, O> Coder<O> ofOutput(
      CombineFn<I, ?, O> fn, CoderRegistry registry, Coder<I> inputCoder)
      throws CannotProvideCoderException {
    try {
      return fn.getDefaultOutputCoder(registry, inputCoder);
    } catch (CannotProvideCoderException e) {
      return byType(fn, 2, registry, e);
    }
  }

  @SuppressWarnings("unchecked") // The caller names the type parameter that T stands for.
  private static <T> Coder<T> byType(
      CombineFn<?, ?, ?> fn,
      int typeParameter,
      CoderRegistry registry,
      CannotProvideCoderException failure)
      throws CannotProvideCoderException {
    TypeDescriptor<?> type =
        TypeDescriptor.of(fn.getClass())
            .resolveType(CombineFn.class.getTypeParameters()[typeParameter]);
    if (type.hasUnresolvedParameters()) {
      throw failure;
    }
    if (type.getRawType() == Row.class) {
      return (Coder<T>) new AnyRowCoder();
    }
    try {
      return (Coder<T>) SchemaRegistry.createDefault().getSchemaCoder(type);
    } catch (NoSuchSchemaException e) {
      // An output's default coder also fails if it is only the accumulator that has none.
      return (Coder<T>) registry.getCoder(type);
    }
  }
}
