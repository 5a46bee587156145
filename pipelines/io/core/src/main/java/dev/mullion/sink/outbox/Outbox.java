package dev.mullion.sink.outbox;

import dev.mullion.flow.MapBatches;
import dev.mullion.job.Settings;
import dev.mullion.row.Rejected;
import dev.mullion.sink.Result;
import dev.mullion.sink.ResultCoder;
import dev.mullion.sink.deliver.Staging;
import dev.mullion.sink.deliver.StagingFn;
import dev.mullion.sink.deliver.Undeliverable;
import dev.mullion.transforms.event.EventStream;
import dev.mullion.transforms.event.Timing;
import java.util.List;
import java.util.function.Function;
import org.apache.beam.sdk.coders.ByteArrayCoder;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.TupleTagList;

/**
 * Adds a sink that has both deliveries to a pipeline. The one that is not chosen is there too, with
 * no input, so that it writes what it still held when the job resumes with the other.
 */
public record Outbox(boolean exactlyOnce, Staging staging, Outlet outlet) {
  /** The setting that chooses. */
  public static final String DELIVERY = "delivery";

  /** Whether a sink's {@code entry} asks for exactly once. */
  public static boolean isChosenIn(Settings entry) {
    return entry.picks(DELIVERY, "at_least_once", "exactly_once");
  }

  /** Writes the results, and returns those that the sink can never take. */
  public PCollection<Rejected> writeOrReject(
      EventStream<Result> results,
      Undeliverable undeliverable,
      Function<EventStream<Result>, PCollection<Rejected>> atLeastOnce) {
    String name = undeliverable.sink();
    if (!exactlyOnce) {
      if (results.timing().kind() != Timing.Kind.BATCH) {
        endIn(results.batches(), name);
      }
      return atLeastOnce.apply(results);
    }
    PCollectionTuple staged =
        results
            .batches()
            .apply(
                name + " stage",
                ParDo.of(new StagingFn(outlet.delivery(), staging, undeliverable))
                    .withOutputTags(StagingFn.BLOCKS, TupleTagList.of(StagingFn.REJECTED)));
    PCollection<Rejected> rejected = staged.get(StagingFn.REJECTED).setCoder(Rejected.coder());
    endIn(staged.get(StagingFn.BLOCKS).setCoder(ByteArrayCoder.of()), name);
    EventStream<Result> none =
        results.apply(name + " none", MapBatches.into(ResultCoder.of(), batch -> List.of()));
    return PCollectionList.of(rejected)
        .and(atLeastOnce.apply(none))
        .apply(name + " refused", Flatten.pCollections());
  }

  private void endIn(PCollection<?> input, String name) {
    input.apply(name + " outbox", ParDo.of(new OutboxFn(name, outlet, exactlyOnce)));
  }
}
