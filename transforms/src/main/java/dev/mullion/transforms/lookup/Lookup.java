package dev.mullion.transforms.lookup;

import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionView;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Adds to each event the row that a table holds for its key.
 *
 * <pre>{@code
 * orders.apply("AddRegion",
 *     Lookup.in(regions.load(), StringUtf8Coder.of(), StringUtf8Coder.of())
 *         .withRefresh(standardMinutes(5), regions)
 *         .perKey((order, region) -> order.withRegion(region), orderCoder));
 * }</pre>
 *
 * <p>Every event comes out once and at once, with its own time and window, so none is late. An
 * event whose key is null or not in the table is enriched with a null row.
 *
 * <p>The table is copied into the job when {@code in} is called, so workers need no access to where
 * it came from unless they {@linkplain #withRefresh refresh} it. Each parallel instance holds the
 * whole table on its heap, as a {@link PackedTable}; pass one to spare the map of objects too. An
 * event costs one hash lookup, with no shuffle and no state.
 */
public final class Lookup<K, RowT> {
  /** The Beam counter of reloads that replaced the table. */
  public static final String RELOADS = "table_reloads";

  /** The Beam counter of reloads that failed. */
  public static final String FAILED_RELOADS = "failed_table_reloads";

  /** Reads the whole table as it is now. */
  @FunctionalInterface
  public interface Loader<K, RowT> extends Serializable {
    Map<K, RowT> load() throws Exception;
  }

  /** Makes the output for a value and its row. Events share rows, so it must not change one. */
  @FunctionalInterface
  public interface Enricher<V, RowT, OutputT> extends Serializable {
    OutputT enrich(V value, @Nullable RowT row);
  }

  /** Gives the key to look up for a value, or null if it has none. */
  @FunctionalInterface
  public interface KeyFn<V, K> extends Serializable {
    @Nullable K keyOf(V value);
  }

  /** The table as it is for one batch. */
  @FunctionalInterface
  public interface Rows<K, RowT> {
    @Nullable RowT get(@Nullable K key);
  }

  /** Makes the outputs for a batch of events. It must keep their times, and change no row. */
  @FunctionalInterface
  public interface BatchEnricher<K, V, RowT, OutputT> extends Serializable {
    List<Event<OutputT>> enrich(List<Event<V>> batch, Rows<K, RowT> table);
  }

  private final TableSnapshot<K, RowT> snapshot;
  private final WorkerTable.@Nullable Refresh<K, RowT> refresh;
  private final String metricsNamespace;

  private Lookup(
      TableSnapshot<K, RowT> snapshot,
      WorkerTable.@Nullable Refresh<K, RowT> refresh,
      String metricsNamespace) {
    this.snapshot = snapshot;
    this.refresh = refresh;
    this.metricsNamespace = metricsNamespace;
  }

  /** Looks keys up in a copy of {@code table}. Keys match when their encodings are equal. */
  public static <K, RowT> Lookup<K, RowT> in(
      Map<K, RowT> table, Coder<K> keyCoder, Coder<RowT> rowCoder) {
    return new Lookup<>(
        TableSnapshot.of(table, keyCoder, rowCoder, System.currentTimeMillis()),
        null,
        Lookup.class.getName());
  }

  /** Looks keys up in a side input. */
  public static <K, RowT> SideInputLookup<K, RowT> in(PCollectionView<Map<K, RowT>> table) {
    return new SideInputLookup<>(table);
  }

  /**
   * Has each worker replace its table from {@code loader} when an event finds it {@code every} old
   * or older by the wall clock. That event waits for the reload.
   *
   * <p>A reload that throws leaves the worker's last good table in use, is logged and counted in
   * {@link #FAILED_RELOADS}, and is tried again after {@code every}. A worker that starts or
   * restarts has the job's own copy, which is as old as the job, and so reloads it first if due.
   */
  public Lookup<K, RowT> withRefresh(Duration every, Loader<K, RowT> loader) {
    if (every.getMillis() <= 0) {
      throw new IllegalArgumentException(
          "refresh ("
              + every.getMillis()
              + "ms) must be longer than zero; leave it out for a table that never changes");
    }
    return new Lookup<>(
        snapshot, new WorkerTable.Refresh<>(every.getMillis(), loader), metricsNamespace);
  }

  /** Sets the namespace of the counters, which also names the table in the log. */
  public Lookup<K, RowT> withMetricsNamespace(String namespace) {
    return new Lookup<>(snapshot, refresh, namespace);
  }

  /** Enriches each value with the row for its key. */
  public <V, OutputT> PTransform<PCollection<KV<K, V>>, PCollection<KV<K, OutputT>>> perKey(
      Enricher<V, RowT, OutputT> enricher, Coder<OutputT> outputCoder) {
    return new LookupPerKey<>(
        ParDo.of(new EnrichPairs<>(newTable(), enricher)),
        outputCoder,
        display -> show(enricher, display));
  }

  /** The same as {@link #perKey}, for events in batches. Positions and timing are kept. */
  public <V, OutputT> PTransform<EventStream<V>, EventStream<OutputT>> batched(
      KeyFn<V, K> keyFn, Enricher<V, RowT, OutputT> enricher, Coder<OutputT> outputCoder) {
    return batched(
        (List<Event<V>> batch, Rows<K, RowT> rows) -> {
          List<Event<OutputT>> enriched = new ArrayList<>(batch.size());
          for (Event<V> event : batch) {
            RowT row = rows.get(keyFn.keyOf(event.value()));
            enriched.add(event.withValue(enricher.enrich(event.value(), row)));
          }
          return enriched;
        },
        outputCoder);
  }

  /** For a caller that tries several keys for an event, or counts what it finds. */
  public <V, OutputT> PTransform<EventStream<V>, EventStream<OutputT>> batched(
      BatchEnricher<K, V, RowT, OutputT> enricher, Coder<OutputT> outputCoder) {
    return new PTransform<>("Lookup") {
      @Override
      public void populateDisplayData(DisplayData.Builder display) {
        show(enricher, display);
      }

      @Override
      public EventStream<OutputT> expand(EventStream<V> input) {
        return EventStream.of(
            input.batches().apply("Enrich", ParDo.of(new EnrichBatches<>(newTable(), enricher))),
            outputCoder,
            input.timing());
      }
    };
  }

  private void show(Object enricher, DisplayData.Builder display) {
    display
        .add(DisplayData.item("tableTakenAt", Instant.ofEpochMilli(snapshot.takenAt())))
        .add(DisplayData.item("fn", enricher.getClass()));
    if (refresh != null) {
      display.add(DisplayData.item("refresh", Duration.millis(refresh.everyMillis())));
    }
  }

  private WorkerTable<K, RowT> newTable() {
    return new WorkerTable<>(snapshot, refresh, metricsNamespace);
  }

  private static final class EnrichPairs<K, V, RowT, OutputT>
      extends DoFn<KV<K, V>, KV<K, OutputT>> {
    private final WorkerTable<K, RowT> table;
    private final Enricher<V, RowT, OutputT> enricher;

    EnrichPairs(WorkerTable<K, RowT> table, Enricher<V, RowT, OutputT> enricher) {
      this.table = table;
      this.enricher = enricher;
    }

    @ProcessElement
    public void process(@Element KV<K, V> pair, OutputReceiver<KV<K, OutputT>> out) {
      RowT row = table.at(System.currentTimeMillis()).get(pair.getKey());
      out.output(KV.of(pair.getKey(), enricher.enrich(pair.getValue(), row)));
    }
  }

  private static final class EnrichBatches<K, V, RowT, OutputT>
      extends DoFn<List<Event<V>>, List<Event<OutputT>>> {
    private final WorkerTable<K, RowT> table;
    private final BatchEnricher<K, V, RowT, OutputT> enricher;

    EnrichBatches(WorkerTable<K, RowT> table, BatchEnricher<K, V, RowT, OutputT> enricher) {
      this.table = table;
      this.enricher = enricher;
    }

    @ProcessElement
    public void process(@Element List<Event<V>> batch, OutputReceiver<List<Event<OutputT>>> out) {
      out.output(enricher.enrich(batch, table.at(System.currentTimeMillis())::get));
    }
  }
}
