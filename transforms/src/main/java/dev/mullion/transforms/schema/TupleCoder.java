package dev.mullion.transforms.schema;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CustomCoder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.jspecify.annotations.Nullable;

/** Writes a fixed number of field values, one after another. */
final class TupleCoder extends CustomCoder<List<@Nullable Object>> {
  private static final long serialVersionUID = 1;

  private final List<Coder<@Nullable Object>> items;

  private TupleCoder(List<Coder<@Nullable Object>> items) {
    this.items = items;
  }

  static TupleCoder of(Schema schema) {
    return of(schema.getFields().stream().map(Schema.Field::getType).toList());
  }

  static TupleCoder of(List<FieldType> types) {
    return new TupleCoder(types.stream().map(SchemaCoder::<Object>coderForFieldType).toList());
  }

  int size() {
    return items.size();
  }

  void encodeItem(int index, @Nullable Object value, OutputStream out) throws IOException {
    items.get(index).encode(value, out);
  }

  @Override
  public void encode(List<@Nullable Object> values, OutputStream out) throws IOException {
    for (int i = 0; i < items.size(); i++) {
      encodeItem(i, values.get(i), out);
    }
  }

  @Override
  public List<@Nullable Object> decode(InputStream in) throws IOException {
    List<@Nullable Object> values = new ArrayList<>(items.size());
    for (Coder<@Nullable Object> item : items) {
      values.add(item.decode(in));
    }
    return values;
  }

  @Override
  public void verifyDeterministic() throws NonDeterministicException {
    for (Coder<?> item : items) {
      item.verifyDeterministic();
    }
  }

  @Override
  public boolean consistentWithEquals() {
    return items.stream().allMatch(Coder::consistentWithEquals);
  }

  @Override
  public Object structuralValue(List<@Nullable Object> values) {
    Object[] structure = new Object[items.size()];
    Arrays.setAll(structure, i -> items.get(i).structuralValue(values.get(i)));
    return Arrays.asList(structure);
  }
}
