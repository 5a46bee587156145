package dev.mullion.transforms.schema;

import dev.mullion.transforms.schema.FieldMapping.UnmappedException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.jspecify.annotations.Nullable;

/** Turns the records of one type into Rows, with a field for each component, and back. */
final class RecordRows<T> implements SerializableFunction<T, Row> {
  private static final long serialVersionUID = 1;

  private final TypeDescriptor<T> type;
  private final Schema schema;
  private final List<FieldMapping> mappings;
  private final transient MethodHandle[] accessors;
  private final transient MethodHandle constructor;

  private RecordRows(TypeDescriptor<T> type, Schema schema, List<FieldMapping> mappings) {
    this.type = type;
    this.schema = schema;
    this.mappings = mappings;
    RecordComponent[] components = type.getRawType().getRecordComponents();
    accessors = new MethodHandle[components.length];
    try {
      for (int i = 0; i < components.length; i++) {
        Method accessor = components[i].getAccessor();
        accessor.setAccessible(true);
        accessors[i] =
            MethodHandles.lookup().unreflect(accessor).asType(MethodType.genericMethodType(1));
      }
      Constructor<?> canonical =
          type.getRawType()
              .getDeclaredConstructor(
                  Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
      canonical.setAccessible(true);
      constructor =
          MethodHandles.lookup()
              .unreflectConstructor(canonical)
              .asFixedArity()
              .asType(MethodType.genericMethodType(components.length))
              .asSpreader(Object[].class, components.length)
              .asType(MethodType.genericMethodType(1));
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException("cannot reach the components of " + type, e);
    }
  }

  static <T> RecordRows<T> of(TypeDescriptor<T> type, List<Class<?>> enclosingRecords)
      throws UnmappedException {
    Class<?> raw = type.getRawType();
    if (enclosingRecords.contains(raw)) {
      throw new UnmappedException(raw.getSimpleName() + " holds itself, which no schema can");
    }
    List<Class<?>> enclosing = new ArrayList<>(enclosingRecords);
    enclosing.add(raw);
    Schema.Builder schema = Schema.builder();
    List<FieldMapping> mappings = new ArrayList<>();
    for (RecordComponent component : raw.getRecordComponents()) {
      FieldMapping mapping =
          FieldMapping.of(type.resolveType(component.getGenericType()), enclosing);
      schema.addField(component.getName(), mapping.type());
      mappings.add(mapping);
    }
    return new RecordRows<>(detached(type), schema.build(), mappings);
  }

  /** An anonymous descriptor holds the object that made it, which may not be serializable. */
  @SuppressWarnings("unchecked") // It is the same type.
  static <T> TypeDescriptor<T> detached(TypeDescriptor<T> type) {
    return (TypeDescriptor<T>) TypeDescriptor.of(type.getType());
  }

  private Object readResolve() {
    return new RecordRows<>(type, schema, mappings);
  }

  SchemaCoder<T> coder() {
    return SchemaCoder.of(schema, type, this, new FromRow<>(this));
  }

  /** One field of the record's Row, without making that. */
  @Nullable Object field(T record, int index) {
    return mappings.get(index).toRow().orNull(call(accessors[index], record));
  }

  @Override
  public Row apply(T record) {
    @Nullable Object[] values = new Object[accessors.length];
    Arrays.setAll(values, i -> field(record, i));
    return Row.withSchema(schema).attachValues(values);
  }

  private static Object call(MethodHandle handle, Object argument) {
    try {
      return (Object) handle.invokeExact(argument);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new UndeclaredThrowableException(e);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RecordRows<?> that && type.equals(that.type);
  }

  @Override
  public int hashCode() {
    return type.hashCode();
  }

  private record FromRow<T>(RecordRows<T> rows) implements SerializableFunction<Row, T> {
    @Override
    @SuppressWarnings("unchecked") // The constructor is T's.
    public T apply(Row row) {
      @Nullable Object[] values = new Object[rows.accessors.length];
      Arrays.setAll(values, i -> rows.mappings.get(i).fromRow().orNull(row.getValue(i)));
      return (T) call(rows.constructor, values);
    }
  }
}
