package com.example.jobs;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.joda.time.Duration.standardHours;
import static org.joda.time.Duration.standardMinutes;
import static org.junit.Assert.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TimestampedValue;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.joda.time.Instant;
import org.junit.Test;

public class BestShopsTest {
  private static TimestampedValue<Order> at(int minute, String shop, long cents) {
    return TimestampedValue.of(new Order(shop, cents), Instant.EPOCH.plus(standardMinutes(minute)));
  }

  @Test
  public void theJobRunsBetweenTheUsersCollections() {
    Pipeline pipeline = Pipeline.create();
    List<PCollection<Row>> outputs =
        BestShops.of(
            pipeline.apply(
                TestStream.create(SerializableCoder.of(Order.class))
                    .addElements(at(1, "mill", 200), at(2, "mill", 99), at(3, "quay", 150))
                    .advanceWatermarkTo(Instant.EPOCH.plus(standardHours(2)))
                    .addElements(at(4, "quay", 900))
                    .advanceWatermarkToInfinity()));

    PAssert.that(
            outputs
                .get(0)
                .apply(
                    "Best",
                    MapElements.into(TypeDescriptors.strings())
                        .via(row -> row.getString("shop") + " " + row.getInt64("revenue"))))
        .containsInAnyOrder("mill 200");
    PAssert.that(
            outputs
                .get(1)
                .apply(
                    "Late",
                    MapElements.into(TypeDescriptors.strings()).via(row -> row.getString("event"))))
        .containsInAnyOrder("{\"shop\":\"quay\",\"cents\":900}");
    PAssert.that(outputs.get(2)).empty();
    pipeline.run().waitUntilFinish();
  }

  @Test
  public void theManualShowsThisJob() throws IOException {
    assertThat(
        Files.readString(Path.of("../../../docs/job-steps.md")),
        containsString(Files.readString(Path.of("best-shops.yaml"))));
  }

  @Test
  public void noConnectorOrRunnerIsBrought() {
    for (String absent :
        List.of(
            "org.apache.kafka.clients.consumer.Consumer",
            "org.sqlite.JDBC",
            "org.apache.flink.api.common.JobID")) {
      assertThrows(ClassNotFoundException.class, () -> Class.forName(absent));
    }
  }
}
