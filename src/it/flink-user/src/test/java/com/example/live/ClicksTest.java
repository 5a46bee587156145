package com.example.live;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNull;

import java.util.Optional;
import org.apache.beam.sdk.io.kafka.KafkaRecord;
import org.apache.beam.sdk.io.kafka.KafkaTimestampType;
import org.apache.beam.sdk.util.SerializableUtils;
import org.apache.kafka.common.TopicPartition;
import org.joda.time.Instant;
import org.junit.Test;

/** What can be shown without a broker. */
public class ClicksTest {
  @Test
  public void theReadReachesAWorkerAndTimesItsRecords() {
    var policy =
        SerializableUtils.clone(Clicks.from("127.0.0.1:1"))
            .getTimestampPolicyFactory()
            .createTimestampPolicy(new TopicPartition("clicks", 0), Optional.empty());
    var click =
        new KafkaRecord<>("clicks", 0, 0, 7_000, KafkaTimestampType.CREATE_TIME, null, "k", "v");
    assertEquals(Instant.ofEpochMilli(7_000), policy.getTimestampForRecord(null, click));
  }

  @Test
  public void theJobLayerDoesNotComeWithIt() {
    assertNull(getClass().getResource("/dev/mullion/plan/JobPlan.class"));
  }
}
