package dev.mullion.transforms;

import java.util.Map;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;
import org.apache.beam.sdk.values.PValue;
import org.apache.beam.sdk.values.TupleTag;

/** Runs a join on two collections: the one that it is applied to, and {@code right}. */
final class JoinWith<K, L, R>
    extends PTransform<PCollection<KV<K, L>>, Results<K, Sides<L, R>, Sides<L, R>>> {
  private final transient PerKey<K, Sides<L, R>, Sides<L, R>> join;
  private final transient PCollection<KV<K, R>> right;

  JoinWith(PerKey<K, Sides<L, R>, Sides<L, R>> join, PCollection<KV<K, R>> right) {
    super(join.getName());
    this.join = join;
    this.right = right;
  }

  @Override
  public Map<TupleTag<?>, PValue> getAdditionalInputs() {
    return Map.of(new TupleTag<>("right"), right);
  }

  @Override
  public Results<K, Sides<L, R>, Sides<L, R>> expand(PCollection<KV<K, L>> left) {
    KvCoder<K, L> leftCoder = PerKey.kvCoderOf(left);
    Coder<Sides<L, R>> coder =
        Sides.coder(leftCoder.getValueCoder(), PerKey.kvCoderOf(right).getValueCoder());
    PCollection<KV<K, Sides<L, R>>> both =
        flatten(
            "Union",
            PerKey.inGlobalWindow("LeftWindow", left),
            element -> KV.of(element.getKey(), Sides.ofLeft(element.getValue())),
            PerKey.inGlobalWindow("RightWindow", right),
            element -> KV.of(element.getKey(), Sides.ofRight(element.getValue())),
            KvCoder.of(leftCoder.getKeyCoder(), coder));
    return both.apply("Join", join);
  }

  @Override
  public void populateDisplayData(DisplayData.Builder display) {
    display.delegate(join);
  }

  static <A, B, T> PCollection<T> flatten(
      String name,
      PCollection<A> left,
      SerializableFunction<A, T> fromLeft,
      PCollection<B> right,
      SerializableFunction<B, T> fromRight,
      Coder<T> coder) {
    return PCollectionList.of(
            left.apply(name + "Left", ParDo.of(new MapFn<>(fromLeft))).setCoder(coder))
        .and(right.apply(name + "Right", ParDo.of(new MapFn<>(fromRight))).setCoder(coder))
        .apply(name, Flatten.pCollections());
  }

  /** Savepoints hold this name, so it cannot be Beam's {@code MapElements}. */
  private static final class MapFn<T, U> extends DoFn<T, U> {
    private final SerializableFunction<T, U> fn;

    MapFn(SerializableFunction<T, U> fn) {
      this.fn = fn;
    }

    @ProcessElement
    public void process(ProcessContext context) {
      context.output(fn.apply(context.element()));
    }
  }
}
