package dev.mullion.sink.kafka;

import dev.mullion.row.BadValueException;
import dev.mullion.row.Row;
import dev.mullion.sink.Feed;
import dev.mullion.sink.Result;
import dev.mullion.sink.ResultCoder;
import dev.mullion.sink.deliver.IdentifiedRows;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventCoder;
import dev.mullion.transforms.event.EventStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.coders.BooleanCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.state.StateSpec;
import org.apache.beam.sdk.state.StateSpecs;
import org.apache.beam.sdk.state.ValueState;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.KV;

/**
 * Leaves out each row that is older than one already written with its key. A compacted topic keeps
 * a key's last record, so that must be its latest in event time. The cost is a shuffle, and one
 * time and position in state for each key.
 */
final class LatestByKey {
  private static final Coder<List<Event<Result>>> BATCHES = EventCoder.batchesOf(ResultCoder.of());

  private LatestByKey() {}

  static EventStream<Result> of(
      EventStream<Result> results, String name, RecordKey key, Feed feed) {
    return EventStream.of(
        results
            .batches()
            .apply(name + " keys", ParDo.of(new KeyFn(key, feed)))
            .setCoder(KvCoder.of(StringUtf8Coder.of(), BATCHES))
            .apply(name + " latest", ParDo.of(new LatestFn(feed.panes() != Feed.Panes.SINGLE)))
            .setCoder(BATCHES),
        ResultCoder.of(),
        results.timing());
  }

  private static final class KeyFn
      extends DoFn<List<Event<Result>>, KV<String, List<Event<Result>>>> {
    /** Begins every real key here, so that none is that of the rows that have no key. */
    private static final String KEYED = "=";

    private final RecordKey key;
    private final Feed feed;

    KeyFn(RecordKey key, Feed feed) {
      this.key = key;
      this.feed = feed;
    }

    @ProcessElement
    public void group(
        @Element List<Event<Result>> batch, OutputReceiver<KV<String, List<Event<Result>>>> out) {
      IdentifiedRows rows = new IdentifiedRows(feed);
      Map<String, List<Event<Result>>> byKey = new LinkedHashMap<>();
      for (Event<Result> result : batch) {
        byKey.computeIfAbsent(keyOf(rows.of(result)), absent -> new ArrayList<>()).add(result);
      }
      byKey.forEach((text, results) -> out.output(KV.of(text, results)));
    }

    private String keyOf(Row row) {
      try {
        return KEYED + key.of(row);
      } catch (BadValueException e) {
        // The writer rejects it.
        return "";
      }
    }
  }

  private static final class LatestFn
      extends DoFn<KV<String, List<Event<Result>>>, List<Event<Result>>> {
    private static final String LATEST = "latest";

    /** Only its time and its position are used. */
    @StateId(LATEST)
    @SuppressWarnings("unused") // Beam reads it.
    private final StateSpec<ValueState<Event<Boolean>>> latestSpec =
        StateSpecs.value(EventCoder.of(BooleanCoder.of()));

    private final boolean panes;

    LatestFn(boolean panes) {
      this.panes = panes;
    }

    @ProcessElement
    public void keepLatest(
        @Element KV<String, List<Event<Result>>> batch,
        @StateId(LATEST) ValueState<Event<Boolean>> state,
        OutputReceiver<List<Event<Result>>> out) {
      if (batch.getKey().isEmpty()) {
        out.output(batch.getValue());
        return;
      }
      Event<Boolean> latest = state.read();
      List<Event<Result>> newer = new ArrayList<>();
      for (Event<Result> result : batch.getValue()) {
        if (latest == null || replaces(result, latest)) {
          newer.add(result);
          if (result.value().change() == Result.Change.PUT) {
            latest = result.withValue(true);
          }
        }
      }
      if (!newer.isEmpty()) {
        if (latest != null) {
          state.write(latest);
        }
        out.output(newer);
      }
    }

    private boolean replaces(Event<Result> result, Event<Boolean> latest) {
      if (result.position().equals(latest.position())) {
        return true;
      } else if (result.value().change() != Result.Change.PUT) {
        // Its result has been replaced already, unless a crash undid that later one.
        return result.time() > latest.time();
      } else if (result.time() != latest.time()) {
        return result.time() > latest.time();
      }
      // The panes of one window may hand a key, such as a rank, from one result to another.
      return panes || Event.<Boolean>order().compare(result.withValue(true), latest) > 0;
    }
  }
}
