package dev.mullion.transforms;

import static java.util.stream.Collectors.toMap;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.hasEntry;
import static org.hamcrest.Matchers.is;
import static org.joda.time.Duration.standardHours;
import static org.joda.time.Duration.standardMinutes;

import dev.mullion.transforms.lookup.Lookup;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.transforms.Count;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.transforms.windowing.FixedWindows;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.vendor.guava.v32_1_2_jre.com.google.common.collect.Collections2;
import org.joda.time.Duration;
import org.junit.Test;

/** What Beam's style guide asks of a transform. */
public class TransformStyleTest {
  private static final Duration HOUR = standardHours(1);
  private static final StringUtf8Coder TEXT = StringUtf8Coder.of();

  private static Map<String, String> shown(PTransform<?, ?> transform) {
    return DisplayData.from(transform).items().stream()
        .filter(item -> item.getPath().getComponents().isEmpty())
        .collect(toMap(DisplayData.Item::getKey, item -> String.valueOf(item.getValue())));
  }

  private static void assertShows(
      PTransform<?, ?> transform, String name, String key, Object value) {
    assertThat(transform.getName(), is(name));
    assertThat(shown(transform), hasEntry(key, value.toString()));
  }

  @Test
  public void eachOperationHasItsNameAndShowsItsSettings() {
    long hour = HOUR.getMillis();
    assertShows(Aggregate.fixed(HOUR).perKey(Sum.ofLongs()), "Aggregate.fixed", "size", "1h");
    assertShows(Aggregate.sessions(HOUR).perKey(Sum.ofLongs()), "Aggregate.session", "gap", hour);
    assertShows(Aggregate.count(3).globally(Sum.ofLongs()), "Aggregate.count.globally", "size", 3);
    assertShows(Trailing.over(HOUR).perKey(Sum.ofLongs()), "Trailing", "ranges", "[1h]");
    assertShows(
        Running.withoutTtl().immediately().perKey(Sum.ofLongs()),
        "Running",
        "allowedLateness",
        hour);
    assertShows(Dedupe.within(HOUR).perKey(), "Dedupe", "within", hour);
    assertShows(Timeout.after(HOUR).perKey(), "Timeout.silence", "after", hour);
    assertShows(TopRanks.upTo(2).perKey((Long a, Long b) -> a.compareTo(b)), "TopRanks", "n", 2);
    assertShows(
        IntervalJoin.between(Duration.ZERO, HOUR).left().perKey(), "IntervalJoin", "left", true);
    assertShows(AsOfJoin.latest().withShards(3).perKey(), "AsOfJoin", "shards", 3);
    assertShows(Match.pattern("a b").perKey(Count.combineFn()), "Match", "pattern", "a b");
    assertShows(Alert.after(HOUR).perKey(value -> true), "Alert", "after", hour);
    assertShows(
        Triggered.into(FixedWindows.of(HOUR)).withAllowedLateness(HOUR).perKey(Sum.ofLongs()),
        "Triggered",
        "allowedLateness",
        hour);
    assertShows(
        Lookup.in(Map.of(), TEXT, TEXT).withRefresh(HOUR, Map::of).perKey((value, row) -> "", TEXT),
        "Lookup",
        "refresh",
        hour);
  }

  @Test
  public void settingsMayComeInAnyOrder() {
    List<UnaryOperator<Aggregate>> settings =
        List.of(
            windows -> windows.every(standardMinutes(5)),
            windows -> windows.withShards(7),
            windows -> windows.withAllowedLateness(HOUR),
            windows -> windows.withStateLabel("v2"));
    for (List<UnaryOperator<Aggregate>> order : Collections2.permutations(settings)) {
      Aggregate windows = Aggregate.sliding(HOUR);
      for (UnaryOperator<Aggregate> setting : order) {
        windows = setting.apply(windows);
      }
      assertThat(
          shown(windows.perKey(Sum.ofLongs())),
          is(
              Map.of(
                  "size",
                  "1h",
                  "every",
                  "5m",
                  "zone",
                  "Z",
                  "allowedLateness",
                  "3600000",
                  "shards",
                  "7",
                  "stateLabel",
                  "v2",
                  "fn",
                  Sum.ofLongs().getClass().getName())));
    }
  }

  @Test
  public void settingsOutliveSeveralSizesAndACarry() {
    Aggregate sliding = Aggregate.sliding(HOUR);
    assertThat(
        shown(sliding.withSizes(HOUR).withShards(7).every(HOUR).perKey(Sum.ofLongs())),
        is(shown(sliding.every(HOUR).withShards(7).withSizes(HOUR).perKey(Sum.ofLongs()))));
    Carry<Long> carry = (value, kept) -> value + kept;
    assertShows(
        carry.across(Aggregate.fixed(HOUR).withShards(7).perKey(Sum.ofLongs())),
        "Aggregate.fixed",
        "shards",
        7);
  }

  @Test
  public void aJoinDeclaresItsRightInput() {
    PCollection<KV<String, Long>> right = Pipeline.create().apply(Create.of(KV.of("a", 1L)));
    assertThat(AsOfJoin.latest().perKey(right).getAdditionalInputs().values(), contains(right));
  }
}
