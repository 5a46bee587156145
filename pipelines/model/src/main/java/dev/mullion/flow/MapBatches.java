package dev.mullion.flow;

import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.SerializableFunction;

/** Maps each batch of a stream to a batch, and leaves out those that come out empty. */
public final class MapBatches<I, O> extends PTransform<EventStream<I>, EventStream<O>> {
  private final SerializableFunction<List<Event<I>>, List<Event<O>>> function;
  private final Coder<O> coder;

  private MapBatches(
      SerializableFunction<List<Event<I>>, List<Event<O>>> function, Coder<O> coder) {
    this.function = function;
    this.coder = coder;
  }

  public static <I, O> MapBatches<I, O> into(
      Coder<O> coder, SerializableFunction<List<Event<I>>, List<Event<O>>> function) {
    return new MapBatches<>(function, coder);
  }

  /** Maps each event to one event. */
  public static <I, O> MapBatches<I, O> eachInto(
      Coder<O> coder, SerializableFunction<Event<I>, Event<O>> function) {
    return into(
        coder,
        batch -> {
          List<Event<O>> mapped = new ArrayList<>(batch.size());
          batch.forEach(event -> mapped.add(function.apply(event)));
          return mapped;
        });
  }

  @Override
  public EventStream<O> expand(EventStream<I> input) {
    return EventStream.of(
        input.batches().apply("Map", ParDo.of(new MapFn<>(function))), coder, input.timing());
  }

  private static final class MapFn<I, O> extends DoFn<List<Event<I>>, List<Event<O>>> {
    private final SerializableFunction<List<Event<I>>, List<Event<O>>> function;

    MapFn(SerializableFunction<List<Event<I>>, List<Event<O>>> function) {
      this.function = function;
    }

    @ProcessElement
    public void map(@Element List<Event<I>> batch, OutputReceiver<List<Event<O>>> out) {
      List<Event<O>> mapped = function.apply(batch);
      if (!mapped.isEmpty()) {
        out.output(mapped);
      }
    }
  }
}
