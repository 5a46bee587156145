package dev.mullion.sink.kafka;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.Test;

public class ConnectedBrokersTest {
  @Test
  public void aNoteBesideTheOldTopicHoldsOnlyUntilTheNewOneHasItsOwn() {
    Map<TopicPartition, OffsetAndMetadata> offsets = new LinkedHashMap<>();
    offsets.put(new TopicPartition("old", 0), new OffsetAndMetadata(0, "before"));
    assertThat(ConnectedBrokers.noteIn(offsets, "new"), is(Optional.of("before")));

    offsets.put(new TopicPartition("new", 0), new OffsetAndMetadata(0, "after"));
    assertThat(ConnectedBrokers.noteIn(offsets, "new"), is(Optional.of("after")));
  }
}
