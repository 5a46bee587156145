package dev.mullion.transforms.schema;

import dev.mullion.transforms.Alert.Notice;
import dev.mullion.transforms.Late;
import dev.mullion.transforms.Leaderboard.Place;
import dev.mullion.transforms.Sides;
import dev.mullion.transforms.Timeout.Silence;
import dev.mullion.transforms.WindowResult;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.coders.CannotProvideCoderException;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderProvider;
import org.apache.beam.sdk.coders.CoderProviderRegistrar;
import org.apache.beam.sdk.coders.NullableCoder;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.schemas.SchemaProvider;
import org.apache.beam.sdk.schemas.SchemaProviderRegistrar;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.InferableFunction;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.util.SerializableUtils;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.apache.beam.sdk.values.TypeParameter;
import org.jspecify.annotations.Nullable;

/**
 * Tells Beam the coders of the operations' results, and their schemas where the values that they
 * hold can be fields. Beam finds it as a service.
 */
@Internal
public final class ResultTypes implements CoderProviderRegistrar, SchemaProviderRegistrar {
  private static final Map<Class<?>, Function<List<? extends Coder<?>>, Coder<?>>> CODERS =
      Map.of(
          WindowResult.class, values -> WindowResult.coder(values.get(0)),
          Late.class, values -> Late.coder(values.get(0)),
          Silence.class, values -> Silence.coder(values.get(0)),
          Place.class, values -> Place.coder(values.get(0)),
          Notice.class, values -> Notice.coder(values.get(0)),
          Sides.class, values -> Sides.coder(values.get(0), values.get(1)));

  @Override
  public List<CoderProvider> getCoderProviders() {
    return List.of(new ResultCoders());
  }

  @Override
  public List<SchemaProvider> getSchemaProviders() {
    return List.of(new ResultSchemas());
  }

  private static final class ResultCoders extends CoderProvider {
    @Override
    @SuppressWarnings("unchecked") // The table has each class's own coder.
    public <T> Coder<T> coderFor(TypeDescriptor<T> type, List<? extends Coder<?>> components)
        throws CannotProvideCoderException {
      Function<List<? extends Coder<?>>, Coder<?>> coder = CODERS.get(type.getRawType());
      if (coder == null || components.isEmpty()) {
        throw new CannotProvideCoderException(
            type + " is not one of Mullion's results with its type arguments");
      }
      // The aggregate of a window with no values may be null, whatever its type.
      return (Coder<T>) coder.apply(components.stream().<Coder<?>>map(NullableCoder::of).toList());
    }
  }

  private static final class ResultSchemas extends CoderSchemaProvider {
    private static final long serialVersionUID = 1;

    @Override
    @SuppressWarnings("unchecked") // The raw type is checked.
    <T> Optional<SchemaCoder<T>> coderFor(TypeDescriptor<T> type) {
      if (!CODERS.containsKey(type.getRawType())
          || type.hasUnresolvedParameters()
          || isReadOffAFunction(type)
          || !isSerializable(type)) {
        return Optional.empty();
      }
      try {
        return Optional.of(
            type.getRawType() == Sides.class
                ? (SchemaCoder<T>) ofSides((TypeDescriptor<Sides<Object, Object>>) type)
                : RecordRows.of(type, List.of()).coder());
      } catch (FieldMapping.UnmappedException e) {
        // Beam then asks for a coder.
        return Optional.empty();
      }
    }

    /**
     * Whether Beam made the descriptor from the class of a DoFn or a SimpleFunction. Such a
     * function's output takes its coder from its input, and a later step's saved state may hold
     * that coder's bytes. Beam asks for a schema first, which would change them.
     */
    private static boolean isReadOffAFunction(TypeDescriptor<?> type) {
      Class<?> maker = type.getClass().getEnclosingClass();
      return maker == DoFn.class || maker == InferableFunction.class;
    }

    /**
     * Beam keeps the descriptor in a schema's coder, and an anonymous one holds the object that
     * made it. A plain coder serves there, where a schema would fail the pipeline.
     */
    private static boolean isSerializable(TypeDescriptor<?> type) {
      try {
        SerializableUtils.serializeToByteArray(type);
        return true;
      } catch (IllegalArgumentException holdsItsMaker) {
        return false;
      }
    }

    @SuppressWarnings("unchecked") // They are the type's own arguments.
    private static <L, R> SchemaCoder<Sides<L, R>> ofSides(TypeDescriptor<Sides<L, R>> type)
        throws FieldMapping.UnmappedException {
      var left = (TypeDescriptor<L>) type.resolveType(Sides.class.getTypeParameters()[0]);
      var right = (TypeDescriptor<R>) type.resolveType(Sides.class.getTypeParameters()[1]);
      TypeDescriptor<SideFields<L, R>> fields =
          new TypeDescriptor<SideFields<L, R>>() {}.where(new TypeParameter<L>() {}, left)
              .where(new TypeParameter<R>() {}, right);
      SchemaCoder<SideFields<L, R>> coder = RecordRows.of(fields, List.of()).coder();
      SerializableFunction<SideFields<L, R>, Row> toRow = coder.getToRowFunction();
      SerializableFunction<Row, SideFields<L, R>> fromRow = coder.getFromRowFunction();
      return SchemaCoder.of(
          coder.getSchema(),
          type,
          sides -> toRow.apply(SideFields.of(sides)),
          row -> fromRow.apply(row).sides());
    }
  }

  private record SideFields<L, R>(
      @Nullable L left, @Nullable R right, boolean hasLeft, boolean hasRight) {
    static <L, R> SideFields<L, R> of(Sides<L, R> sides) {
      return new SideFields<>(
          sides.hasLeft() ? sides.left() : null,
          sides.hasRight() ? sides.right() : null,
          sides.hasLeft(),
          sides.hasRight());
    }

    Sides<L, R> sides() {
      if (hasLeft && hasRight) {
        return Sides.both(left, right);
      }
      return hasLeft ? Sides.ofLeft(left) : Sides.ofRight(right);
    }
  }
}
