package dev.mullion.transforms.schema;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.List;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CustomCoder;
import org.apache.beam.sdk.schemas.FieldValueGetter;
import org.apache.beam.sdk.schemas.NoSuchSchemaException;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.RowWithGetters;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.jspecify.annotations.Nullable;

/** Reads the fields of a collection's elements without making a Row of each. */
@Internal
public final class ElementFields<T> implements Serializable {
  private static final long serialVersionUID = 1;

  private final SchemaCoder<T> rows;

  /** Beam's generated getters. Threads may each look them up, and find the same. */
  private transient volatile @Nullable List<FieldValueGetter<T, Object>> getters;

  private ElementFields(SchemaCoder<T> rows) {
    this.rows = rows;
  }

  /**
   * The fields of {@code input}, which has a schema, or holds records or a type that has one.
   *
   * @param name what to call the input in a refusal
   */
  public static <T> ElementFields<T> of(PCollection<T> input, String name) {
    Coder<T> coder = input.getCoder();
    if (coder instanceof SchemaCoder<T> withSchema) {
      return new ElementFields<>(withSchema);
    }
    TypeDescriptor<T> type = input.getTypeDescriptor();
    if (type == null || type.hasUnresolvedParameters() || type.getRawType() == Object.class) {
      type = coder.getEncodedTypeDescriptor();
    }
    try {
      return new ElementFields<>(
          type.getRawType().isRecord()
              ? new RecordSchema().coderFor(type).orElseThrow(NoSuchSchemaException::new)
              : input.getPipeline().getSchemaRegistry().getSchemaCoder(RecordRows.detached(type)));
    } catch (NoSuchSchemaException e) {
      throw new IllegalArgumentException(
          "%s has no schema, so its fields cannot be named; its elements are %s. Use a record, annotate the class with @DefaultSchema, or call setRowSchema on a collection of Rows"
              .formatted(name, type),
          e);
    }
  }

  public Schema schema() {
    return rows.getSchema();
  }

  /** The field at {@code index}, as the element's Row would give it. */
  @SuppressWarnings({"unchecked", "ReferenceEquality"}) // The getters are of this very element.
  public @Nullable Object get(T element, int index) {
    List<FieldValueGetter<T, Object>> known = getters;
    if (known != null) {
      return known.get(index).get(element);
    }
    if (rows.getToRowFunction() instanceof RecordRows<T> records) {
      return records.field(element, index);
    }
    Row row = toRow(element);
    if (row != element
        && row instanceof RowWithGetters<?> view
        && view.getGetterTarget() == element) {
      getters = ((RowWithGetters<T>) view).getGetters();
    }
    return row.getValue(index);
  }

  Row toRow(T element) {
    return rows.getToRowFunction().apply(element);
  }

  /** A coder for the elements that a step holds, which writes them straight from their fields. */
  Coder<T> coder() {
    return new ElementCoder<>(this, TupleCoder.of(schema()));
  }

  private static final class ElementCoder<T> extends CustomCoder<T> {
    private static final long serialVersionUID = 1;

    private final ElementFields<T> fields;
    private final TupleCoder values;

    ElementCoder(ElementFields<T> fields, TupleCoder values) {
      this.fields = fields;
      this.values = values;
    }

    @Override
    public void encode(T element, OutputStream out) throws IOException {
      for (int i = 0; i < values.size(); i++) {
        values.encodeItem(i, fields.get(element, i), out);
      }
    }

    @Override
    public T decode(InputStream in) throws IOException {
      Row row = Row.withSchema(fields.schema()).attachValues(values.decode(in));
      return fields.rows.getFromRowFunction().apply(row);
    }
  }
}
