package dev.mullion.source.kafka;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.stringContainsInOrder;

import dev.mullion.job.Secret;
import dev.mullion.kafka.KafkaTopic;
import java.util.List;
import java.util.Map;
import org.junit.Test;

public class ProgressTest {
  private static final TopicIdentity ORIGINAL = new TopicIdentity("east", "id1");

  /** As the first release wrote it. */
  private static final Progress WITHOUT_ID =
      Progress.parse(
          """
          {"topic": "orders", "watermark": 95, "partitions": {"1": {"next": 100, "blank": false,
           "times": {"highest": 100, "jumps": 2, "lowestJump": 900}}}}
          """);

  private static final Progress WITH_ID =
      Progress.parse(
          new Progress("orders", ORIGINAL, 95, WITHOUT_ID.partitions(), List.of()).toJson());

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

  private static String refusal(
      Progress saved, String name, TopicIdentity found, Map<Integer, Long> ends) {
    KafkaTopic topic = new KafkaTopic(new Secret("b:9092", "b:9092"), name, Map.of());
    return saved.refusal("events", topic, found, ends).orElse("");
  }
}
