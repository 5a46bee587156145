package dev.mullion.sink.rolling;

import dev.mullion.format.LineBuffer;
import dev.mullion.format.LineFormat;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.sink.Result;
import dev.mullion.sink.TypedRows;
import dev.mullion.sink.deliver.Destination;
import dev.mullion.sink.deliver.IdentifiedRows;
import dev.mullion.sink.deliver.Refusal;
import dev.mullion.sink.deliver.RefusedRowsException;
import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.jspecify.annotations.Nullable;

/** Encodes each batch as a block for each partition. */
final class RowStager implements Destination.Connection {
  /**
   * Where the rows of a block go.
   *
   * @param textFormat the extension of the finished lines that it has, or empty for a {@link
   *     RowBlock}. A header or a schema is known only once all of a file's rows are.
   */
  record Target(String partition, String textFormat) {
    /** Reads the start of a block, and leaves its rows. */
    static Target readFrom(InputStream block) throws IOException {
      return new Target(StringUtf8Coder.of().decode(block), StringUtf8Coder.of().decode(block));
    }

    /** Checkpoints hold this encoding. */
    LineBuffer startBlock() throws IOException {
      LineBuffer block = new LineBuffer();
      StringUtf8Coder.of().encode(partition, block);
      StringUtf8Coder.of().encode(textFormat, block);
      return block;
    }
  }

  private final RollingFolder folder;
  private final Consumer<byte[]> blocks;
  private final IdentifiedRows identified;
  private final TypedRows types;
  private final @Nullable LineFormat plainLines;

  RowStager(RollingFolder folder, Consumer<byte[]> blocks) {
    this.folder = folder;
    this.blocks = blocks;
    this.identified = new IdentifiedRows(folder.feed());
    this.types = folder.typedRows();
    LineFormat lines = folder.format().lines();
    this.plainLines = lines != null && lines.header(Layout.of()) == null ? lines : null;
  }

  @Override
  public void send(List<Event<Result>> batch) throws IOException, RefusedRowsException {
    Map<String, List<Row>> partitions = new LinkedHashMap<>();
    Map<Integer, Refusal> refused = new HashMap<>();
    for (int i = 0; i < batch.size(); i++) {
      try {
        String partition = folder.partitioning().partitionOf(batch.get(i));
        Row row = types.apply(identified.of(batch.get(i)));
        partitions.computeIfAbsent(partition, absent -> new ArrayList<>()).add(row);
      } catch (BadValueException e) {
        refused.put(i, RollingFolder.refusalOf(e));
      }
    }
    List<byte[]> encoded = new ArrayList<>();
    for (Map.Entry<String, List<Row>> partition : partitions.entrySet()) {
      encoded.add(blockOf(partition.getKey(), partition.getValue()).toByteArray());
    }
    encoded.forEach(blocks);
    if (!refused.isEmpty()) {
      throw new RefusedRowsException(refused);
    }
  }

  /** The row would be staged twice. */
  @Override
  public void rehearse(List<Event<Result>> batch) {}

  private LineBuffer blockOf(String partition, List<Row> rows) throws IOException {
    if (plainLines == null) {
      RowBlock block = new RowBlock();
      for (Row row : rows) {
        block.add(row);
      }
      LineBuffer encoded = new Target(partition, "").startBlock();
      encoded.write(block.toByteArray());
      return encoded;
    }
    LineBuffer text = new Target(partition, folder.format().extension()).startBlock();
    for (Row row : rows) {
      plainLines.write(row, text);
      text.write('\n');
    }
    return text;
  }
}
