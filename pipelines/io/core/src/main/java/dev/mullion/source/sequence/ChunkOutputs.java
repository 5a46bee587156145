package dev.mullion.source.sequence;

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

/** Parts {@link Chunk}s into a source's two outputs. */
public final class ChunkOutputs {
  private static final TupleTag<List<Event<Row>>> EVENTS = new TupleTag<>("events");
  private static final TupleTag<Rejected> REJECTED = new TupleTag<>("rejected");

  private ChunkOutputs() {}

  public static Source.Output of(PCollection<Chunk> chunks, String name, Timing timing) {
    return madeBy(new UnpackFn(), chunks, name, timing);
  }

  /** The outputs of a function that makes chunks and passes each to {@link #emit}. */
  static <T> Source.Output madeBy(
      DoFn<T, List<Event<Row>>> fn, PCollection<T> input, String name, Timing timing) {
    PCollectionTuple outputs =
        input.apply(name + "/Emit", ParDo.of(fn).withOutputTags(EVENTS, TupleTagList.of(REJECTED)));
    return new Source.Output(
        EventStream.of(outputs.get(EVENTS), RowCoder.of(), timing),
        outputs.get(REJECTED).setCoder(Rejected.coder()));
  }

  static void emit(Chunk chunk, DoFn.MultiOutputReceiver out) {
    chunk.rejected().forEach(out.get(REJECTED)::output);
    if (!chunk.events().isEmpty()) {
      out.get(EVENTS).output(chunk.events());
    }
  }

  private static final class UnpackFn extends DoFn<Chunk, List<Event<Row>>> {
    @ProcessElement
    public void process(@Element Chunk chunk, MultiOutputReceiver out) {
      emit(chunk, out);
    }
  }
}
