package dev.mullion.transforms;

import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.coders.BooleanCoder;
import org.apache.beam.sdk.coders.CannotProvideCoderException;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderRegistry;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.transforms.Combine;
import org.apache.beam.sdk.transforms.Combine.CombineFn;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;

/**
 * {@code Combine.perKey}, less a pane that should not be. When one move of Flink's watermark passes
 * both a window's end and its allowed lateness, Beam fires the window, clears it, and then fires it
 * again as new and empty.
 */
final class CombinePanes<K, V, O> extends PTransform<PCollection<KV<K, V>>, PCollection<KV<K, O>>> {
  private final CombineFn<V, ?, O> fn;

  public CombinePanes(CombineFn<V, ?, O> fn) {
    this.fn = fn;
  }

  @Override
  public PCollection<KV<K, O>> expand(PCollection<KV<K, V>> input) {
    PCollection<KV<K, KV<Boolean, O>>> flagged =
        input.apply("Combine", Combine.perKey(new NotingInput<>(fn)));
    KvCoder<K, KV<Boolean, O>> coder = (KvCoder<K, KV<Boolean, O>>) flagged.getCoder();
    Coder<O> outputCoder = ((KvCoder<Boolean, O>) coder.getValueCoder()).getValueCoder();
    return flagged
        .apply("DropEmptyFirst", ParDo.of(new DropEmptyFirst<K, O>()))
        .setCoder(KvCoder.of(coder.getKeyCoder(), outputCoder));
  }

  private static final class DropEmptyFirst<K, O> extends DoFn<KV<K, KV<Boolean, O>>, KV<K, O>> {
    @ProcessElement
    public void process(ProcessContext context) {
      KV<Boolean, O> pane = context.element().getValue();
      if (pane.getKey() || !context.pane().isFirst()) {
        context.output(KV.of(context.element().getKey(), pane.getValue()));
      }
    }
  }

  /** Puts beside a function's accumulator and output whether it had any input. */
  private static final class NotingInput<V, A, O>
      extends CombineFn<V, KV<Boolean, A>, KV<Boolean, O>> {
    private final CombineFn<V, A, O> fn;

    NotingInput(CombineFn<V, A, O> fn) {
      this.fn = fn;
    }

    @Override
    public KV<Boolean, A> createAccumulator() {
      return KV.of(false, fn.createAccumulator());
    }

    @Override
    public KV<Boolean, A> addInput(KV<Boolean, A> noted, V value) {
      return KV.of(true, fn.addInput(noted.getValue(), value));
    }

    @Override
    public KV<Boolean, A> mergeAccumulators(Iterable<KV<Boolean, A>> all) {
      boolean any = false;
      List<A> accumulators = new ArrayList<>();
      for (KV<Boolean, A> noted : all) {
        any |= noted.getKey();
        accumulators.add(noted.getValue());
      }
      return KV.of(any, fn.mergeAccumulators(accumulators));
    }

    @Override
    public KV<Boolean, O> extractOutput(KV<Boolean, A> noted) {
      return KV.of(noted.getKey(), fn.extractOutput(noted.getValue()));
    }

    @Override
    public Coder<KV<Boolean, A>> getAccumulatorCoder(CoderRegistry registry, Coder<V> input)
        throws CannotProvideCoderException {
      return KvCoder.of(BooleanCoder.of(), fn.getAccumulatorCoder(registry, input));
    }

    @Override
    public Coder<KV<Boolean, O>> getDefaultOutputCoder(CoderRegistry registry, Coder<V> input)
        throws CannotProvideCoderException {
      return KvCoder.of(BooleanCoder.of(), fn.getDefaultOutputCoder(registry, input));
    }
  }
}
