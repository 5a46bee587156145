package dev.mullion.transforms;

import dev.mullion.transforms.runner.RunnerKind;
import dev.mullion.transforms.runner.WatermarkSearch;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.CellId;
import java.util.Collection;
import java.util.List;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.ListCoder;
import org.apache.beam.sdk.coders.NullableCoder;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Values;
import org.apache.beam.sdk.transforms.WithKeys;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.NonMergingWindowFn;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.transforms.windowing.WindowFn;
import org.apache.beam.sdk.transforms.windowing.WindowMappingFn;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.TupleTagList;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.apache.beam.sdk.values.WindowingStrategy;

/**
 * Does what {@code Window.into} does, but puts an event only in its open windows, and reports it if
 * any has closed.
 *
 * <p>A later step's watermark never leads this one's, so Beam drops nothing that was let through.
 * It may trail it, which is why the closed windows are left out here and not left to Beam: an event
 * could otherwise be both reported and counted.
 */
final class IntoOpenWindows<K, V, W extends BoundedWindow>
    extends PTransform<PCollection<KV<K, V>>, Triggered.Panes<K, V, V>> {
  private static final int SHARDS = 64;

  private final WindowFn<KV<K, V>, W> windowFn;
  private final long lateness;
  private final KvCoder<K, V> coder;

  public IntoOpenWindows(WindowFn<KV<K, V>, W> windowFn, long lateness, KvCoder<K, V> coder) {
    this.windowFn = windowFn;
    this.lateness = lateness;
    this.coder = coder;
  }

  @Override
  public Triggered.Panes<K, V, V> expand(PCollection<KV<K, V>> input) {
    if (input.isBounded() == PCollection.IsBounded.BOUNDED) {
      return judge(input, new JudgeFn.OfBatch<>(windowFn));
    }
    RunnerKind runner = RunnerKind.of(input);
    Coder<K> keyCoder = coder.getKeyCoder();
    PCollection<KV<Integer, KV<K, V>>> sharded =
        input.apply(
            "Shard",
            WithKeys.of(
                    (KV<K, V> event) ->
                        CellId.ofKey(event.getKey(), keyCoder, new ByteSink()).shard(SHARDS))
                .withKeyType(TypeDescriptors.integers()));
    if (runner != RunnerKind.PORTABLE) {
      sharded.setCoder(KvCoder.of(VarIntCoder.of(), coder));
      return judge(sharded, new JudgeFn.OfStream<>(windowFn, lateness));
    }
    sharded.setCoder(KvCoder.of(VarIntCoder.of(), NullableCoder.of(coder)));
    return judge(
        sharded.apply("Watermark", new WatermarkSearch<KV<K, V>>(SHARDS, null)),
        new PortableJudgeFn<>(windowFn, lateness));
  }

  private <T> Triggered.Panes<K, V, V> judge(PCollection<T> input, JudgeFn<T, K, V, W> judge) {
    PCollectionTuple judged =
        input.apply(
            "Judge",
            ParDo.of(judge).withOutputTags(judge.takenTag(), TupleTagList.of(judge.lateTag())));
    PCollection<KV<K, V>> taken =
        judged
            .get(judge.takenTag())
            .setCoder(KvCoder.of(ListCoder.of(windowFn.windowCoder()), coder))
            .apply("Assign", Window.into(new AsJudged<KV<K, V>, W>(windowFn)))
            .apply("Unwrap", Values.create())
            .setCoder(coder)
            // From here on the windows are the user's own: to merge, flatten or use as side inputs.
            .setWindowingStrategyInternal(WindowingStrategy.of(windowFn));
    return new Triggered.Panes<>(
        taken,
        judged
            .get(judge.lateTag())
            .setCoder(KvCoder.of(coder.getKeyCoder(), Late.coder(coder.getValueCoder()))));
  }

  /** Assigns each element the windows that it carries. */
  private static final class AsJudged<T, W extends BoundedWindow>
      extends NonMergingWindowFn<KV<List<W>, T>, W> {
    private final WindowFn<?, W> original;

    AsJudged(WindowFn<?, W> original) {
      this.original = original;
    }

    @Override
    public Collection<W> assignWindows(AssignContext context) {
      return context.element().getKey();
    }

    @Override
    public Coder<W> windowCoder() {
      return original.windowCoder();
    }

    @Override
    public WindowMappingFn<W> getDefaultWindowMappingFn() {
      return original.getDefaultWindowMappingFn();
    }

    @Override
    @SuppressWarnings("deprecation") // Abstract in Beam. Nothing is ever combined with this.
    public boolean isCompatible(WindowFn<?, ?> other) {
      return false;
    }
  }
}
