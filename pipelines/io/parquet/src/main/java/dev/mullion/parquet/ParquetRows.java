package dev.mullion.parquet;

import dev.mullion.format.Projection;
import dev.mullion.format.RecordLimits;
import dev.mullion.format.TypedFile;
import dev.mullion.row.Layout;
import dev.mullion.row.ValueSink;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** Reads row groups in turn, and of each only the columns in use. */
final class ParquetRows implements TypedFile.Rows {
  /** Shared by the columns. Each refill may be a request to an object store. */
  private static final int READ_AHEAD_BYTES = 8 << 20;

  private static final int LEAST_READ_BYTES = 4 << 10;

  private final SeekableByteChannel channel;
  private final long dataEnd;
  private final Iterator<RowGroup> groups;
  private final Layout layout;
  private final RecordLimits limits = new RecordLimits();
  private final PageMemory memory = new PageMemory();
  private final List<LeafColumn> columns = new ArrayList<>();

  /** For each field, one of these two is set. */
  private final @Nullable LeafColumn[] flat;

  private final @Nullable NestedField[] nested;
  private long rowsLeft;
  private int size;

  ParquetRows(
      SeekableByteChannel channel,
      long dataEnd,
      List<RowGroup> groups,
      SchemaNode root,
      Projection fields) {
    this.channel = channel;
    this.dataEnd = dataEnd;
    this.groups = groups.iterator();
    Predicate<String> keeps = fields.keeps();
    List<SchemaNode> kept =
        root.children().stream().filter(field -> keeps.test(field.name())).toList();
    this.layout = fields.layoutOf(kept.stream().map(SchemaNode::name).toList());
    this.flat = new LeafColumn[kept.size()];
    this.nested = new NestedField[kept.size()];
    for (int i = 0; i < kept.size(); i++) {
      SchemaNode field = kept.get(i);
      if (field.conversion() != null && !field.isRepeated()) {
        flat[i] = column(field);
      } else {
        nested[i] = new NestedField(field, fields.inside(field.name()), this::column, limits);
      }
    }
  }

  private LeafColumn column(SchemaNode leaf) {
    LeafColumn column = new LeafColumn(leaf, limits, memory);
    columns.add(column);
    return column;
  }

  @Override
  public boolean next(ValueSink out) throws IOException {
    while (rowsLeft == 0) {
      if (!groups.hasNext()) {
        return false;
      }
      open(groups.next());
    }
    limits.begin();
    out.begin(layout);
    size = 0;
    for (int i = 0; i < flat.length; i++) {
      LeafColumn column = flat[i];
      if (column != null) {
        size += column.put(out);
      } else {
        out.value(Objects.requireNonNull(nested[i]).read());
      }
    }
    if (--rowsLeft == 0) {
      for (LeafColumn column : columns) {
        column.requireEnd();
      }
    }
    limits.end();
    return true;
  }

  @Override
  public int size() {
    return size + limits.spent();
  }

  private void open(RowGroup group) throws IOException {
    rowsLeft = group.getNum_rows();
    if (rowsLeft > 0) {
      int readBytes = Math.max(LEAST_READ_BYTES, READ_AHEAD_BYTES / Math.max(1, columns.size()));
      for (LeafColumn column : columns) {
        column.open(
            new ChunkPages(
                channel, dataEnd, group.getColumns().get(column.leaf().column()), readBytes));
      }
    }
  }
}
