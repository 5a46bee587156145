package dev.mullion.source.read;

import dev.mullion.row.Rejected;
import dev.mullion.row.Row;
import dev.mullion.row.RowCoder;
import dev.mullion.source.Source;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventStream;
import dev.mullion.transforms.event.Timing;
import java.util.List;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.TupleTagList;

/** Parts {@link RecordBatch}s into a source's two outputs. */
public final class BatchOutputs {
  private static final TupleTag<List<Event<Row>>> EVENTS = new TupleTag<>("events");
  private static final TupleTag<Rejected> REJECTED = new TupleTag<>("rejected");

  private BatchOutputs() {}

  /** Savepoints hold the transform's {@code name}. */
  public static Source.Output of(PCollection<RecordBatch> batches, String name, Timing timing) {
    return madeBy(new UnpackFn(), batches, name, timing);
  }

  /** The outputs of a function that makes batches and passes each to {@link #emit}. */
  public static <T> Source.Output madeBy(
      DoFn<T, List<Event<Row>>> fn, PCollection<T> input, String name, Timing timing) {
    PCollectionTuple outputs =
        input.apply(name, ParDo.of(fn).withOutputTags(EVENTS, TupleTagList.of(REJECTED)));
    return new Source.Output(
        EventStream.of(outputs.get(EVENTS), RowCoder.of(), timing),
        outputs.get(REJECTED).setCoder(Rejected.coder()));
  }

  public static void emit(RecordBatch batch, DoFn.MultiOutputReceiver out) {
    batch.rejected().forEach(out.get(REJECTED)::output);
    if (!batch.events().isEmpty()) {
      out.get(EVENTS).output(batch.events());
    }
  }

  private static final class UnpackFn extends DoFn<RecordBatch, List<Event<Row>>> {
    @ProcessElement
    public void process(@Element RecordBatch batch, MultiOutputReceiver out) {
      emit(batch, out);
    }
  }
}
