package dev.mullion.transforms.engine;

import static java.util.Objects.requireNonNull;

import dev.mullion.transforms.event.Event;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.metrics.Counter;
import org.apache.beam.sdk.metrics.Metrics;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.TupleTag;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/** Gathers a call's output into batches, and counts once a batch. */
final class BatchOutput<K, V, O, L> implements ShardOutput<K, V, O> {
  private static final int BATCH_EVENTS = 1_024;

  private final Lane<KV<K, O>> finals;
  private final Lane<KV<K, O>> panes;
  private final Lane<KV<K, L>> late;
  private final LateOutput.Reporter<V, L> reporter;
  private final Counter used;
  private final Counter unmatched;
  private long newlyUnmatched;

  /** Not a MultiOutputReceiver: in a timer, the portable harness's gives all to the main output. */
  private DoFn<?, ?>.@Nullable WindowedContext receiver;

  private Instant timestamp = Instant.EPOCH;

  BatchOutput(ShardFn<K, V, O> fn, LateOutput<K, V, L> lateOutput, String namespace) {
    finals = new Lane<>(fn.finalsTag(), Metrics.counter(namespace, "results"));
    panes = new Lane<>(fn.panesTag(), Metrics.counter(namespace, "panes"));
    reporter = lateOutput.reporter();
    late = new Lane<>(lateOutput.tag(), Metrics.counter(namespace, "late"));
    used = Metrics.counter(namespace, "used");
    unmatched = Metrics.counter(namespace, "unmatched");
  }

  void begin(DoFn<?, ?>.WindowedContext callReceiver, long callTimestamp) {
    receiver = callReceiver;
    timestamp = Instant.ofEpochMilli(callTimestamp);
  }

  void flush() {
    panes.flush();
    finals.flush();
    late.flush();
    if (newlyUnmatched > 0) {
      unmatched.inc(newlyUnmatched);
      newlyUnmatched = 0;
    }
  }

  @Override
  public void finalResult(Event<KV<K, O>> result) {
    finals.add(result);
  }

  @Override
  public void pane(Event<KV<K, O>> pane) {
    panes.add(pane);
  }

  @Override
  public void late(Event<KV<K, V>> event, Instant eventTime, Instant watermark, boolean partly) {
    L report = reporter.report(event.value().getValue(), eventTime, watermark, partly);
    late.add(event.withValue(KV.of(event.value().getKey(), report)));
  }

  @Override
  public void used(long events) {
    used.inc(events);
  }

  @Override
  public void unmatched() {
    newlyUnmatched++;
  }

  private final class Lane<T> {
    private final TupleTag<List<Event<T>>> tag;
    private final Counter counter;
    private List<Event<T>> batch = new ArrayList<>();

    Lane(TupleTag<List<Event<T>>> tag, Counter counter) {
      this.tag = tag;
      this.counter = counter;
    }

    void add(Event<T> event) {
      batch.add(event);
      if (batch.size() == BATCH_EVENTS) {
        flush();
      }
    }

    void flush() {
      if (!batch.isEmpty()) {
        counter.inc(batch.size());
        requireNonNull(receiver).outputWithTimestamp(tag, batch, timestamp);
        batch = new ArrayList<>();
      }
    }
  }
}
