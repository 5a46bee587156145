package dev.mullion.cluster;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.stringContainsInOrder;

import dev.mullion.fixtures.StandInRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.Rule;
import org.junit.Test;

/** The jobs that {@code mullion init} prints for topics. */
public class InitIT {
  @Rule public final Job job = new Job();

  @Test
  public void aTopicOfJsonGetsItsTimeAndItsLag() throws Exception {
    job.named("init_json", 1);
    String order = "{\"at\": \"2024-05-06T09:00:%02dZ\", \"amount\": 2}";
    for (int second : new int[] {0, 10, 20, 30, 27, 40, 37, 50, 55, 58}) {
      new Topic(job.name()).send(0, order.formatted(second));
    }
    new Topic(job.name()).send(0, "not json");

    String printed = init();
    assertThat(
        printed, stringContainsInOrder("format: json", "time: at", "lag: 5s", "from: rejected"));
    assertThat(job.define(printed).run().succeed(), containsString("\"events\":10,\"total\":20}"));
  }

  @Test
  public void theRegistryShowsThatATopicIsProtobuf() throws Exception {
    try (StandInRegistry registry = new StandInRegistry(null)) {
      job.named("init_protobuf", 1);
      int id =
          registry.add("notes", "PROTOBUF", "syntax = 'proto3'; message Note { int32 qty = 1; }");
      new Topic(job.name()).send(0, "\0\0\0\0" + (char) id + "\0\10\7");

      String printed = init("--registry", registry.url());
      assertThat(printed, stringContainsInOrder("format: protobuf", "time: {clock: kafka}"));
      assertThat(job.define(printed).run().succeed(), containsString("\"events\":1,\"total\":7}"));
    }
  }

  private String init(String... options) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                Child.HOME.resolve("bin/mullion").toString(),
                "init",
                job.name(),
                "--brokers",
                Servers.broker().address()));
    command.addAll(List.of(options));
    try (Child init = new Child(command, Map.of(), job.folder().resolve("init.log"))) {
      return init.succeed();
    }
  }
}
