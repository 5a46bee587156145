package dev.mullion.benchmarks.live;

import dev.mullion.benchmarks.harness.Trial;
import dev.mullion.cluster.Broker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;

/** A run's own input and output topic, on a broker that lasts as long as the command. */
public record TrialTopics(String brokers, String input, String output) {
  private static @Nullable Broker broker;

  /** Creates both topics, and notes them in the scratch folder for a forked JVM. */
  static TrialTopics create(Trial run) throws Exception {
    String id = UUID.randomUUID().toString();
    Broker broker = broker(run);
    TrialTopics topics = new TrialTopics(broker.address(), "in-" + id, "out-" + id);
    broker.create(topics.input, Trial.PARALLELISM);
    broker.create(topics.output, Trial.PARALLELISM);
    Files.writeString(note(run), String.join(" ", topics.brokers, topics.input, topics.output));
    return topics;
  }

  static TrialTopics createdFor(Trial run) throws IOException {
    String[] words = Files.readString(note(run)).split(" ", -1);
    return new TrialTopics(words[0], words[1], words[2]);
  }

  public static synchronized Broker broker(Trial run) throws Exception {
    if (broker == null) {
      Path folder = run.settings().workFolder().resolve("broker");
      FileUtils.deleteDirectory(folder.toFile());
      // The broker stamps each record as it stores it, so no latency includes the time to read it.
      broker = new Broker(folder, "", "log.message.timestamp.type=LogAppendTime");
    }
    return broker;
  }

  private static Path note(Trial run) {
    return run.scratch().resolve("topics.txt");
  }
}
