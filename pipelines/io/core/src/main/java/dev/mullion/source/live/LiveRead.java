package dev.mullion.source.live;

import dev.mullion.row.Rejected;
import dev.mullion.row.Row;
import dev.mullion.row.RowCoder;
import dev.mullion.source.Source;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventStream;
import dev.mullion.transforms.event.Timing;
import java.util.List;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.Read;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.TupleTagList;

/** Reads a {@link Tap}, into a pipeline or without one. */
public final class LiveRead {
  private static final TupleTag<List<Event<Row>>> EVENTS = new TupleTag<>("events");
  private static final TupleTag<Rejected> REJECTED = new TupleTag<>("rejected");

  private LiveRead() {}

  /** Adds the job's source {@code source} to the pipeline, as transforms under {@code name}. */
  public static Source.Output into(
      Pipeline pipeline, String name, String source, Tap.Opener input, Timing timing) {
    PCollectionTuple sorted =
        pipeline
            .apply(name, Read.from(new TapSource(source, input, pipeline.getOptions())))
            .apply(
                name + ":Sort",
                ParDo.of(new Sort()).withOutputTags(EVENTS, TupleTagList.of(REJECTED)));
    return new Source.Output(
        EventStream.of(sorted.get(EVENTS), RowCoder.of(), timing),
        sorted.get(REJECTED).setCoder(Rejected.coder()));
  }

  /** Shows {@code visitor} the whole input, until that ends or the visitor has had enough. */
  public static void scan(Tap.Opener input, Source.Visitor visitor) {
    try (Tap tap = input.open(0, 1, null)) {
      while (tap.watermark() != Tap.ENDED) {
        Arrivals arrivals = tap.next();
        if (arrivals != null) {
          arrivals.rejected().forEach(visitor::rejected);
          for (Event<Row> event : arrivals.events()) {
            if (!visitor.event(event)) {
              return;
            }
          }
        }
      }
    }
  }

  private static final class Sort extends DoFn<Arrivals, List<Event<Row>>> {
    @ProcessElement
    public void sort(@Element Arrivals arrivals, MultiOutputReceiver out) {
      if (!arrivals.events().isEmpty()) {
        out.get(EVENTS).output(arrivals.events());
      }
      arrivals.rejected().forEach(out.get(REJECTED)::output);
    }
  }
}
