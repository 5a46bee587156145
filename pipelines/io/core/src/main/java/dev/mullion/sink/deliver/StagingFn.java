package dev.mullion.sink.deliver;

import static java.util.Objects.requireNonNull;

import dev.mullion.row.Rejected;
import dev.mullion.sink.Result;
import dev.mullion.transforms.event.Event;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.DoFn.MultiOutputReceiver;
import org.apache.beam.sdk.values.TupleTag;
import org.jspecify.annotations.Nullable;

/** Turns results into blocks by a {@link Staging}, and cuts or rejects rows as a delivery does. */
public final class StagingFn extends DoFn<List<Event<Result>>, byte[]> {
  public static final TupleTag<byte[]> BLOCKS = new TupleTag<>("blocks");
  public static final TupleTag<Rejected> REJECTED = new TupleTag<>("rejected");

  private final Delivery delivery;
  private final Staging staging;
  private final @Nullable Undeliverable undeliverable;
  private transient List<byte[]> blocks;
  private transient @Nullable ResultBatcher batcher;

  /** Without {@code undeliverable}, a refused row fails the job. */
  public StagingFn(Delivery delivery, Staging staging, @Nullable Undeliverable undeliverable) {
    this.delivery = delivery;
    this.staging = staging;
    this.undeliverable = undeliverable;
  }

  @Setup
  public void setUp() {
    blocks = new ArrayList<>();
    batcher = new ResultBatcher(delivery, () -> staging.open(blocks::add), undeliverable);
  }

  @ProcessElement
  public void stage(@Element List<Event<Result>> results, MultiOutputReceiver out) {
    requireNonNull(batcher).add(results).forEach(out.get(REJECTED)::output);
    batcher.flush().forEach(out.get(REJECTED)::output);
    blocks.forEach(out.get(BLOCKS)::output);
    blocks.clear();
  }

  @Teardown
  public void tearDown() {
    if (batcher != null) {
      batcher.close();
    }
  }
}
