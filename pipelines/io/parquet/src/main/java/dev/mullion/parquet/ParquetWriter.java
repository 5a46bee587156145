package dev.mullion.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.mullion.format.DataType;
import dev.mullion.format.DataType.Plain;
import dev.mullion.format.RowSchema;
import dev.mullion.format.StoredValues;
import dev.mullion.format.TypedFileFormat;
import dev.mullion.row.Decimals;
import dev.mullion.row.Json;
import dev.mullion.row.Row;
import dev.mullion.row.Values;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.io.output.CountingOutputStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.jspecify.annotations.Nullable;

/** Writes a file: Parquet's column writers encode the rows, and this lays out their pages. */
final class ParquetWriter implements TypedFileFormat.Writer {
  static final long ROW_GROUP_BYTES = 32 << 20;

  /** So that rows which compress well still leave readers groups to share. */
  private static final int ROW_GROUP_ROWS = 1 << 20;

  private static final int ROWS_BETWEEN_CHECKS = 8;

  private final CountingOutputStream out;
  private final RowSchema schema;
  private final WrittenSchema written;
  private final ZoneId zone;
  private final long groupBytes;
  private final List<RowGroup> groups = new ArrayList<>();
  private @Nullable OpenGroup group;
  private boolean closed;

  ParquetWriter(OutputStream file, RowSchema schema, ZoneId zone, long groupBytes)
      throws IOException {
    this.out = new CountingOutputStream(new BufferedOutputStream(file));
    this.schema = schema;
    this.written = new WrittenSchema(schema);
    this.zone = zone;
    this.groupBytes = groupBytes;
    out.write(ParquetFormat.MAGIC.getBytes(US_ASCII));
  }

  @Override
  public void write(Row row) throws IOException {
    OpenGroup open = group == null ? new OpenGroup() : group;
    group = open;
    open.add(row);
    if (open.isFull()) {
      endGroup();
    }
  }

  @Override
  public void close() throws IOException {
    if (closed) {
      return;
    }
    closed = true;
    try (out) {
      endGroup();
      long rows = groups.stream().mapToLong(RowGroup::getNum_rows).sum();
      FileMetaData footer =
          new FileMetaData(1, written.elements(), rows, groups).setCreated_by("Mullion");
      written
          .message()
          .getColumns()
          .forEach(
              column -> footer.addToColumn_orders(ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
      long start = out.getByteCount();
      Util.writeFileMetaData(footer, out);
      int length = (int) (out.getByteCount() - start);
      out.write(
          ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN).putInt(length).array());
      out.write(ParquetFormat.MAGIC.getBytes(US_ASCII));
    }
  }

  private void endGroup() throws IOException {
    if (group != null) {
      groups.add(group.end());
      group = null;
    }
  }

  /** The row group that is being gathered in memory. */
  private final class OpenGroup {
    private final Map<ColumnDescriptor, ChunkWriter> chunks = new LinkedHashMap<>();
    private final ColumnWriteStore store;
    private final RecordConsumer record;
    private int rows;

    OpenGroup() {
      written.message().getColumns().forEach(column -> chunks.put(column, new ChunkWriter(column)));
      store =
          ParquetProperties.builder()
              .withMinRowCountForPageSizeCheck(ROWS_BETWEEN_CHECKS)
              .build()
              .newColumnWriteStore(written.message(), chunks::get);
      record = new ColumnIOFactory().getColumnIO(written.message()).getRecordWriter(store);
    }

    void add(Row row) {
      record.startMessage();
      addMembers(schema.fields(), row.toMap());
      record.endMessage();
      rows++;
    }

    boolean isFull() {
      return rows == ROW_GROUP_ROWS
          || (rows % ROWS_BETWEEN_CHECKS == 0 && store.getBufferedSize() >= groupBytes);
    }

    RowGroup end() throws IOException {
      record.flush();
      store.flush();
      List<ColumnChunk> columns = new ArrayList<>();
      for (ChunkWriter chunk : chunks.values()) {
        columns.add(chunk.writeTo(out, out.getByteCount()));
      }
      store.close();
      long bytes =
          columns.stream()
              .mapToLong(column -> column.getMeta_data().getTotal_uncompressed_size())
              .sum();
      return new RowGroup(columns, bytes, rows);
    }

    private void addMembers(Map<String, DataType> fields, Map<?, ?> values) {
      int index = 0;
      for (Map.Entry<String, DataType> field : fields.entrySet()) {
        addField(field.getKey(), index++, field.getValue(), values.get(field.getKey()));
      }
    }

    private void addField(String name, int index, DataType type, @Nullable Object value) {
      if (value == null) {
        return;
      }
      record.startField(name, index);
      if (type instanceof Plain plain) {
        addPlain(plain, value);
      } else if (type instanceof DataType.Decimal decimal) {
        addDecimal(decimal, (BigDecimal) value);
      } else {
        record.startGroup();
        addNested(type, value);
        record.endGroup();
      }
      record.endField(name, index);
    }

    private void addNested(DataType type, Object value) {
      if (type instanceof DataType.Struct struct) {
        addMembers(struct.fields(), (Map<?, ?>) value);
      } else if (type instanceof DataType.ListOf list) {
        addRepeated("list", (List<?>) value, item -> addField("element", 0, list.item(), item));
      } else if (type instanceof DataType.MapOf map) {
        addRepeated(
            "key_value",
            ((Map<?, ?>) value).entrySet(),
            entry -> {
              addField("key", 0, Plain.TEXT, entry.getKey());
              addField("value", 1, map.value(), entry.getValue());
            });
      }
    }

    private <T> void addRepeated(String name, Collection<T> items, Consumer<T> addItem) {
      if (items.isEmpty()) {
        return;
      }
      record.startField(name, 0);
      for (T item : items) {
        record.startGroup();
        addItem.accept(item);
        record.endGroup();
      }
      record.endField(name, 0);
    }

    private void addDecimal(DataType.Decimal type, BigDecimal value) {
      BigInteger unscaled = value.setScale(type.scale(), RoundingMode.UNNECESSARY).unscaledValue();
      if (type.precision() > Decimals.LONG_DIGITS) {
        record.addBinary(
            Binary.fromConstantByteArray(
                StoredValues.twosComplement(unscaled, WrittenSchema.WIDE_DECIMAL_BYTES)));
      } else {
        record.addLong(unscaled.longValueExact());
      }
    }

    private void addPlain(Plain type, Object value) {
      switch (type) {
        case ANY -> record.addBinary(Binary.fromString(Json.text(value, zone)));
        case TEXT, DATE_TEXT -> record.addBinary(Binary.fromString(Values.text(value, zone)));
        case INTEGER -> record.addLong(((BigDecimal) value).longValueExact());
        case DOUBLE -> record.addDouble(((BigDecimal) value).doubleValue());
        case BOOLEAN -> record.addBoolean((Boolean) value);
        case TIME_MICROS -> record.addLong(StoredValues.count((Instant) value, 1_000));
        case TIME_NANOS -> record.addLong(StoredValues.count((Instant) value, 1));
      }
    }
  }
}
