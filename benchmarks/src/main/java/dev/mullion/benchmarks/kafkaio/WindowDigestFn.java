package dev.mullion.benchmarks.kafkaio;

import dev.mullion.benchmarks.harness.Checksums;
import dev.mullion.benchmarks.harness.Checksums.Digest;
import dev.mullion.benchmarks.stream.Events;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.values.Row;

/** The sink of both contenders, which keeps a digest of each window's results. */
final class WindowDigestFn extends DoFn<Row, Void> {
  private static final long MINUTE = 60_000;
  private static final Map<Integer, Digest> BY_END = new ConcurrentHashMap<>();

  private final SerializableFunction<Row, Row> keyOf;
  private final SerializableFunction<Row, Row> aggregatesOf;

  /** Takes what finds the Rows with the fields {@code card} and {@code spend}. */
  WindowDigestFn(
      SerializableFunction<Row, Row> keyOf, SerializableFunction<Row, Row> aggregatesOf) {
    this.keyOf = keyOf;
    this.aggregatesOf = aggregatesOf;
  }

  @ProcessElement
  public void process(ProcessContext context) {
    long time = context.timestamp().getMillis();
    String card = keyOf.apply(context.element()).getValue("card");
    long spend = aggregatesOf.apply(context.element()).<Long>getValue("spend");
    BY_END.merge(
        (int) ((time - Events.START) / MINUTE),
        new Digest(1, Checksums.hash(card.hashCode(), time, spend)),
        Digest::plus);
  }

  /** The digests of the windows in which every key has its result. */
  static Checksums finished() {
    Map<Integer, Digest> finished = new HashMap<>(BY_END);
    finished.values().removeIf(digest -> digest.results() < ChargeTopic.EVENTS.keys());
    return new Checksums(finished);
  }
}
