package dev.mullion.transforms.lookup;

import java.util.Map;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionView;

/**
 * A {@link Lookup} whose table is one of Beam's side inputs, and so may come from any of its IOs.
 *
 * <pre>{@code
 * orders.apply("AddRegion",
 *     Lookup.in(regions.apply(View.asMap()))
 *         .perKey((order, region) -> order.withRegion(region), orderCoder));
 * }</pre>
 *
 * <p>Beam's rules for side inputs hold: events wait until the table for their window is ready, and
 * keys match when they are equal. An event whose key is null or not in the table gets a null row.
 */
public final class SideInputLookup<K, RowT> {
  private final PCollectionView<Map<K, RowT>> table;

  SideInputLookup(PCollectionView<Map<K, RowT>> table) {
    this.table = table;
  }

  /** Enriches each value with the row for its key. */
  public <V, OutputT> PTransform<PCollection<KV<K, V>>, PCollection<KV<K, OutputT>>> perKey(
      Lookup.Enricher<V, RowT, OutputT> enricher, Coder<OutputT> outputCoder) {
    return new LookupPerKey<>(
        ParDo.of(new EnrichFn<>(table, enricher)).withSideInputs(table),
        outputCoder,
        display ->
            display
                .add(DisplayData.item("table", table.getName()))
                .add(DisplayData.item("fn", enricher.getClass())));
  }

  private static final class EnrichFn<K, V, RowT, OutputT> extends DoFn<KV<K, V>, KV<K, OutputT>> {
    private final PCollectionView<Map<K, RowT>> table;
    private final Lookup.Enricher<V, RowT, OutputT> enricher;

    EnrichFn(PCollectionView<Map<K, RowT>> table, Lookup.Enricher<V, RowT, OutputT> enricher) {
      this.table = table;
      this.enricher = enricher;
    }

    @ProcessElement
    public void process(ProcessContext context) {
      K key = context.element().getKey();
      RowT row = key == null ? null : context.sideInput(table).get(key);
      context.output(KV.of(key, enricher.enrich(context.element().getValue(), row)));
    }
  }
}
