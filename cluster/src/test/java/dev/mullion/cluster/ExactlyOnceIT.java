package dev.mullion.cluster;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.After;
import org.junit.Rule;
import org.junit.Test;

/** Numbered events go to a topic or a bucket, which must show every number once. */
public class ExactlyOnceIT {
  private static final String JOB =
      """
      s3: {endpoint: '${s3}', region: us-east-1}
      sources:
        events: {kafka: {brokers: "${brokers}", topic: "${name}"}, time: {field: ts, format: epoch_s}, lag: 0s}
      sinks:
        - from: events
          kafka:
            brokers: ${brokers}
            topic: ${name}_out
            properties: {transaction.timeout.ms: 5000, max.request.size: 50000}
          delivery: exactly_once
        - {from: events, file: 's3://lake/${name}', delivery: exactly_once}
        - {from: rejected, file: rejected, delivery: exactly_once}
      """;
  private static final String COPY = "mistaken-copy";
  private static final List<String> NUMBER = List.of("n");
  private static final int TOO_LARGE = 7;

  @Rule public final Job job = new Job();

  private int sent;
  private boolean copyStarted;

  @Test
  public void eachRowIsVisibleOnceThroughAStopARescaleAndASecondCopy() throws Exception {
    job.named("once", 2).define(JOB);
    Topic.create("once_out");
    job.submit("--parallelism=1");
    send(100);
    awaitAll();
    assertThat(rejectedReasons(), contains("undeliverable"));

    String older = "--savepointPath=" + job.stop(job.folder().resolve("savepoints"));

    // One of three readers has no partition, and finishes.
    job.submit("--parallelism=3", older);
    send(100);
    awaitAll();
    String newest = "--savepointPath=" + job.stop(job.folder().resolve("savepoints"));
    Child backwards = job.runOnCluster(older);
    assertThat(backwards.exitStatus(), is(2));
    assertThat(backwards.output(), containsString("so it would repeat them"));

    job.submit("--parallelism=2", newest);
    copyStarted = true;
    job.runOnCluster("--parallelism=2", newest, "--jobName=" + COPY).succeed();
    Wait.until(
        "one copy has given up",
        () -> {
          send(10);
          return jobsThatAre("FAILED").stream().anyMatch(this::isOneOfTheCopies);
        });
    send(10);
    awaitAll();
    assertThat(jobsThatAre("RUNNING").stream().filter(this::isOneOfTheCopies).count(), is(1L));
    assertThat(rejectedReasons(), contains("undeliverable"));
  }

  @Test
  public void aTransactionThatTimesOutOrIsCutShortByACrashLosesNothing() throws Exception {
    job.named("timed_out", 2)
        .define(
            """
            sources: {orders: {generate: {rate: 5000}, lag: 0s}}
            steps: {numbers: {from: orders, select: [order_id AS n]}}
            sinks:
              - from: numbers
                kafka: {brokers: "${brokers}", topic: "${name}", properties: {transaction.timeout.ms: 3000}}
                delivery: exactly_once
            """);
    Child first = job.runEmbedded();
    String id = pauseInTransaction(first);
    Wait.until("the broker has aborted it", () -> !openTransactions().contains(id));
    int before = numbersIn(job.name()).size();
    first.resume();
    Wait.until("the job goes on", () -> numbersIn(job.name()).size() > before);

    pauseInTransaction(first);
    first.close();
    int atCrash = numbersIn(job.name()).size();
    Child second = job.runEmbedded();
    Wait.until("the job has resumed", () -> numbersIn(job.name()).size() > atCrash + 20_000);
    second.close();

    // A commit reaches the partitions one after the other.
    Wait.until("no transaction is open", () -> openTransactions().isEmpty());
    List<Integer> numbers = numbersIn(job.name());
    assertThat(numbers.size(), is(numbers.get(numbers.size() - 1)));
    assertThat(Set.copyOf(numbers).size(), is(numbers.size()));
  }

  /** Returns the id of the transaction. */
  private String pauseInTransaction(Child run) throws Exception {
    while (true) {
      run.requireAlive();
      run.pause();
      Optional<String> open = openTransactions().stream().findAny();
      if (open.isPresent()) {
        return open.get();
      }
      run.resume();
      Thread.sleep(50);
    }
  }

  /** Those that have written to the test's topic. */
  private List<String> openTransactions() throws Exception {
    try (Admin admin = Servers.broker().admin()) {
      List<String> ids =
          admin.listTransactions().all().get().stream()
              .map(TransactionListing::transactionalId)
              .toList();
      Map<String, TransactionDescription> all = admin.describeTransactions(ids).all().get();
      return ids.stream()
          .filter(
              id ->
                  all.get(id).topicPartitions().stream()
                      .anyMatch(partition -> partition.topic().equals(job.name())))
          .toList();
    }
  }

  @After
  public void cancelTheCopy() throws Exception {
    if (!copyStarted) {
      return;
    }
    for (JsonNode running : jobsThatAre("RUNNING")) {
      if (running.path("name").asText().equals(COPY)) {
        Servers.flink().request("PATCH", "/jobs/" + running.path("jid").asText(), "");
      }
    }
  }

  private boolean isOneOfTheCopies(JsonNode listed) {
    return listed.path("jid").asText().equals(job.id())
        || listed.path("name").asText().equals(COPY);
  }

  private static List<JsonNode> jobsThatAre(String state) throws Exception {
    List<JsonNode> jobs = new ArrayList<>();
    Servers.flink().get("/jobs/overview").path("jobs").forEach(jobs::add);
    jobs.removeIf(listed -> !listed.path("state").asText().equals(state));
    return jobs;
  }

  private void send(int count) throws Exception {
    for (int partition = 0; partition < 2; partition++) {
      String[] events = new String[count / 2];
      for (int i = 0; i < events.length; i++, sent++) {
        String text = "x".repeat(sent == TOO_LARGE ? 60_000 : 1);
        events[i] = "{\"ts\": 1, \"n\": %d, \"text\": \"%s\"}".formatted(sent, text);
      }
      new Topic(job.name()).send(partition, events);
    }
  }

  private void awaitAll() throws Exception {
    Wait.until(
        "every row is visible",
        () ->
            inTopic().size() >= sent - 1
                && inBucket().size() >= sent
                && !rejectedReasons().isEmpty());
    assertAllOnce();
  }

  private void assertAllOnce() throws Exception {
    assertThat(inBucket(), is(IntStream.range(0, sent).boxed().toList()));
    assertThat(
        inTopic(), is(IntStream.range(0, sent).filter(n -> n != TOO_LARGE).boxed().toList()));
  }

  private static List<Integer> inTopic() throws Exception {
    return numbersIn("once_out");
  }

  private static List<Integer> numbersIn(String topic) throws Exception {
    List<Integer> numbers = new ArrayList<>();
    Consumer<String, String> consumer =
        Servers.broker().consumer(topic, Map.of("isolation.level", "read_committed"));
    Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
    while (ends.entrySet().stream().anyMatch(e -> consumer.position(e.getKey()) < e.getValue())) {
      for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofMillis(100))) {
        numbers.add(Integer.valueOf(Topic.row(record.value(), NUMBER)));
      }
    }
    consumer.close(Duration.ZERO);
    return numbers.stream().sorted().toList();
  }

  private List<Integer> inBucket() throws Exception {
    List<Integer> numbers = new ArrayList<>();
    for (String key : Servers.s3().keys(job.name() + "/part-")) {
      for (String line : Servers.s3().text(key).lines().toList()) {
        numbers.add(Integer.valueOf(Topic.row(line, NUMBER)));
      }
    }
    return numbers.stream().sorted().toList();
  }

  private List<String> rejectedReasons() throws Exception {
    List<String> reasons = new ArrayList<>();
    try (Stream<Path> files = Files.list(job.folder().resolve("rejected"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        for (String line : Files.readAllLines(file)) {
          reasons.add(Topic.row(line, List.of("reason")));
        }
      }
    }
    return reasons;
  }
}
