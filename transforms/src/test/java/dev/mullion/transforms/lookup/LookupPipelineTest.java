package dev.mullion.transforms.lookup;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.is;

import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventCoder;
import dev.mullion.transforms.event.EventStream;
import dev.mullion.transforms.event.Position;
import dev.mullion.transforms.event.Timing;
import dev.mullion.transforms.testing.Runners;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.NullableCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.metrics.MetricNameFilter;
import org.apache.beam.sdk.metrics.MetricResult;
import org.apache.beam.sdk.metrics.MetricsFilter;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.testing.TestPipeline;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.Reify;
import org.apache.beam.sdk.transforms.Values;
import org.apache.beam.sdk.transforms.View;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionView;
import org.apache.beam.sdk.values.TimestampedValue;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.junit.Rule;
import org.junit.Test;

public class LookupPipelineTest {
  private static final StringUtf8Coder TEXT = StringUtf8Coder.of();

  /** Over before any runner has started. */
  private static final Duration AT_ONCE = Duration.millis(1);

  @Rule public final transient TestPipeline pipeline = Runners.pipeline();

  private final transient Lookup<String, String> regions =
      Lookup.in(Map.of("ann", "north"), TEXT, TEXT);

  private static TimestampedValue<KV<String, String>> order(String user, String item, long time) {
    return TimestampedValue.of(KV.of(user, item), Instant.ofEpochMilli(time));
  }

  private static TimestampedValue<String> at(long time, String value) {
    return TimestampedValue.of(value, Instant.ofEpochMilli(time));
  }

  private PCollection<KV<String, String>> orders() {
    return pipeline.apply(
        TestStream.create(KvCoder.of(NullableCoder.of(TEXT), TEXT))
            .addElements(order("ann", "tea", 5), order("bob", "jam", 5), order(null, "oil", 6))
            .advanceWatermarkTo(Instant.ofEpochMilli(100))
            .addElements(order("ann", "rye", 1))
            .advanceWatermarkToInfinity());
  }

  private static PCollection<String> enrich(
      PCollection<KV<String, String>> orders, String name, Lookup<String, String> lookup) {
    return orders
        .apply(name, lookup.perKey((String item, String region) -> item + "/" + region, TEXT))
        .apply(name + "Values", Values.create());
  }

  @Test
  public void everyEventComesOutAtItsOwnTimeEvenBehindTheWatermark() {
    PAssert.that(enrich(orders(), "Region", regions).apply(Reify.timestamps()))
        .containsInAnyOrder(
            List.of(at(5, "tea/north"), at(5, "jam/null"), at(6, "oil/null"), at(1, "rye/north")));
    pipeline.run();
  }

  @Test
  public void aSideInputMayBeTheTable() {
    PCollectionView<Map<String, String>> table =
        pipeline.apply("Regions", Create.of(KV.of("ann", "north"))).apply(View.asMap());
    PCollection<KV<String, String>> orders =
        pipeline.apply(
            "Orders",
            Create.timestamped(
                    order("ann", "tea", 5), order("bob", "jam", 5), order(null, "oil", 6))
                .withCoder(KvCoder.of(NullableCoder.of(TEXT), TEXT)));
    PAssert.that(
            orders
                .apply(
                    Lookup.in(table)
                        .perKey((String item, String region) -> item + "/" + region, TEXT))
                .apply(Values.create())
                .apply(Reify.timestamps()))
        .containsInAnyOrder(List.of(at(5, "tea/north"), at(5, "jam/null"), at(6, "oil/null")));
    pipeline.run();
  }

  @Test
  public void workersReloadAndRideOutAFailure() {
    var moved = regions.withRefresh(AT_ONCE, () -> Map.of("bob", "south"));
    var broken =
        regions.withRefresh(
            AT_ONCE,
            () -> {
              throw new IOException("the table is gone");
            });
    PCollection<KV<String, String>> orders = orders();

    PAssert.that(enrich(orders, "Moved", moved.withMetricsNamespace("moved")))
        .containsInAnyOrder("tea/null", "jam/south", "oil/null", "rye/null");
    PAssert.that(enrich(orders, "Broken", broken.withMetricsNamespace("broken")))
        .containsInAnyOrder("tea/north", "jam/null", "oil/null", "rye/north");
    PipelineResult result = pipeline.run();

    assertThat(counter(result, "moved", Lookup.RELOADS), greaterThan(0L));
    assertThat(counter(result, "moved", Lookup.FAILED_RELOADS), is(0L));
    assertThat(counter(result, "broken", Lookup.RELOADS), is(0L));
    assertThat(counter(result, "broken", Lookup.FAILED_RELOADS), greaterThan(0L));
  }

  @Test
  public void batchesKeepTheirTimesPositionsAndTiming() {
    Event<String> ann = new Event<>("ann", 7, Position.of(1, 2), 3);
    Event<String> bob = new Event<>("bob", 9, Position.of(1, 3), 4);
    Timing timing = Timing.of(Timing.Kind.REPLAY);
    var batches =
        TestStream.create(EventCoder.batchesOf(TEXT))
            .addElements(List.of(ann, bob))
            .advanceWatermarkToInfinity();

    EventStream<String> enriched =
        EventStream.of(pipeline.apply(batches), TEXT, timing)
            .apply(
                "Region",
                regions.batched(user -> user, (user, region) -> user + "/" + region, TEXT));

    assertThat(enriched.timing(), is(timing));
    PAssert.that(enriched.batches())
        .containsInAnyOrder(
            List.of(List.of(ann.withValue("ann/north"), bob.withValue("bob/null"))));
    pipeline.run();
  }

  private static long counter(PipelineResult result, String namespace, String name) {
    var filter = MetricsFilter.builder().addNameFilter(MetricNameFilter.named(namespace, name));
    long total = 0;
    for (MetricResult<Long> step : result.metrics().queryMetrics(filter.build()).getCounters()) {
      total += step.getAttempted();
    }
    return total;
  }
}
