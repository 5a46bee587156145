package dev.mullion.sink.rolling;

import dev.mullion.row.BadValueException;
import dev.mullion.row.Rejected;
import dev.mullion.row.Row;
import dev.mullion.sink.Result;
import dev.mullion.sink.TypedRows;
import dev.mullion.sink.deliver.Delivery;
import dev.mullion.sink.deliver.IdentifiedRows;
import dev.mullion.sink.deliver.Undeliverable;
import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.DoFn.MultiOutputReceiver;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.TupleTag;
import org.jspecify.annotations.Nullable;

/**
 * Turns each batch into a {@link RowBlock} for each partition, under a key of this worker's own.
 */
final class EncodeRowsFn extends DoFn<List<Event<Result>>, KV<Integer, KV<String, byte[]>>> {
  static final TupleTag<KV<Integer, KV<String, byte[]>>> BLOCKS = new TupleTag<>("blocks");
  static final TupleTag<Rejected> REJECTED = new TupleTag<>("rejected");

  private final RollingFolder folder;
  private final Delivery delivery;
  private final @Nullable Undeliverable undeliverable;
  private final TypedRows types;
  private transient IdentifiedRows identified;
  private transient int key;

  /** Without {@code undeliverable}, a row that has no partition fails the job. */
  EncodeRowsFn(RollingFolder folder, Delivery delivery, @Nullable Undeliverable undeliverable) {
    this.folder = folder;
    this.delivery = delivery;
    this.undeliverable = undeliverable;
    this.types = folder.typedRows();
  }

  @Setup
  public void setUp() {
    identified = new IdentifiedRows(folder.feed());
    key = ThreadLocalRandom.current().nextInt();
  }

  @ProcessElement
  public void encode(@Element List<Event<Result>> batch, MultiOutputReceiver out)
      throws IOException {
    Map<String, RowBlock> blocks = new LinkedHashMap<>();
    for (Event<Result> result : batch) {
      try {
        String partition = folder.partitioning().partitionOf(result);
        Row row = types.apply(identified.of(result));
        blocks.computeIfAbsent(partition, absent -> new RowBlock()).add(row);
      } catch (BadValueException e) {
        if (undeliverable == null) {
          throw e;
        }
        out.get(REJECTED)
            .output(undeliverable.reject(result, delivery, RollingFolder.refusalOf(e)));
      }
    }
    blocks.forEach(
        (partition, block) ->
            out.get(BLOCKS).output(KV.of(key, KV.of(partition, block.toByteArray()))));
  }
}
