package dev.mullion.source.kafka;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.stringContainsInOrder;

import dev.mullion.job.Secret;
import dev.mullion.kafka.KafkaTopic;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.Test;

public class SavedOffsetsTest {
  private static final TopicIdentity ORIGINAL = new TopicIdentity("east", "id1");

  /** As the first release wrote it. */
  private static final SavedOffsets WITHOUT_ID =
      SavedOffsets.parse(
          """
          {"topic": "orders", "watermark": 95, "partitions": {"1": {"next": 100, "blank": false,
           "times": {"highest": 100, "jumps": 2, "lowestJump": 900}}}}
          """);

  private static final SavedOffsets WITH_ID =
      SavedOffsets.parse(
          new SavedOffsets("orders", ORIGINAL, 95, WITHOUT_ID.partitions(), List.of(), null)
              .toJson());

  @Test
  public void theFirstReleasesProgressIsRead() {
    assertThat(WITHOUT_ID.offsets(), is(Map.of(1, 100L)));
    assertThat(WITHOUT_ID.partitions().get(1).times().highest(), is(100L));
    assertThat(refusal(WITHOUT_ID, "orders", ORIGINAL, Map.of(1, 100L)), is(""));
  }

  @Test
  public void withoutAnIdOnlyASmallerTopicIsRefused() {
    assertThat(
        refusal(WITHOUT_ID, "orders", ORIGINAL, Map.of(1, 99L)), containsString("offset 99"));
    assertThat(
        refusal(WITHOUT_ID, "orders", ORIGINAL, Map.of(0, 150L)), containsString("partition 1"));
  }

  @Test
  public void anotherTopicIsRefusedHoweverManyRecordsItHas() {
    Map<Integer, Long> ends = Map.of(1, 150L);
    assertThat(refusal(WITH_ID, "orders", ORIGINAL, ends), is(""));
    assertThat(refusal(WITH_ID, "sales", ORIGINAL, ends), containsString("not the topic orders"));
    assertThat(
        refusal(WITH_ID, "orders", new TopicIdentity("east", "id2"), ends),
        stringContainsInOrder("created again", "--fresh", "new name"));
    assertThat(
        refusal(WITH_ID, "orders", new TopicIdentity("west", "id2"), ends),
        containsString("another cluster"));
    assertThat(
        refusal(WITH_ID, "orders", new TopicIdentity("west", null), ends),
        containsString("another cluster"));
  }

  @Test
  public void topicsMayBeAddedAndReorderedButNotRemoved() {
    TopicIdentity second = new TopicIdentity("east", "id2");
    TopicList both = topics("refunds", "orders").orderedAs(List.of("orders"));
    List<TopicIdentity> found = List.of(ORIGINAL, second);
    assertThat(both.number("orders", 1), is(1));
    assertThat(both.origins().describe(both.number("refunds", 1), 7), is("refunds/1@7"));
    assertThat(WITH_ID.refusal("events", both, found, Map.of()), is(Optional.empty()));

    SavedOffsets saved =
        SavedOffsets.parse(SavedOffsets.of(both, found, 0, Map.of(), List.of()).toJson());
    assertThat(saved.refusal("events", both, found, Map.of()), is(Optional.empty()));
    assertThat(refusal(saved, "orders", ORIGINAL, Map.of()), containsString("[orders, refunds]"));
    assertThat(
        saved.refusal("events", both, List.of(ORIGINAL, ORIGINAL), Map.of()).orElseThrow(),
        stringContainsInOrder("topic refunds", "created again"));
  }

  private static String refusal(
      SavedOffsets saved, String name, TopicIdentity found, Map<Integer, Long> ends) {
    return saved.refusal("events", topics(name), List.of(found), ends).orElse("");
  }

  private static TopicList topics(String... names) {
    return new TopicList(
        Stream.of(names)
            .map(name -> new KafkaTopic(new Secret("b:9092", "b:9092"), name, Map.of()))
            .toList());
  }
}
