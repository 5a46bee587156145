package dev.mullion.cluster;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.is;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.Rule;
import org.junit.Test;

/** A history and a topic give what one batch over all the events gives. */
public class HistoryIT {
  private static final String JOB =
      """
      sources:
        orders:
          kafka: {brokers: "${brokers}", topic: "${name}"%s}
          history: {file: "past-*.csv", until: "%s"}
          time: ts
          lag: 20s
      steps:
        sliding:
          from: orders
          key: customer
          window: {type: sliding, size: 5m, every: 1m}
          compute: {n: count(*), total: sum(amount)}
      sinks:
        - {from: sliding, kafka: {brokers: "${brokers}", topic: "${name}_sliding"}}
        - {from: late, kafka: {brokers: "${brokers}", topic: "${name}_aside"}}
        - {from: rejected, kafka: {brokers: "${brokers}", topic: "${name}_aside"}}
      """;

  private static final List<Order> ORDERS = Order.generate(40_000);
  private static final long UNTIL = Order.START + 250_000;

  @Rule public final Job job = new Job();

  @Test
  public void throughAKillAndAResumeWithoutTheFiles() throws Exception {
    Topic sliding = prepare("history", "");
    Order.send(ORDERS.subList(20_000, 30_000), "history", 2);
    job.submit("--parallelism=2", "--checkpointingInterval=500");
    job.awaitCheckpoint();
    Servers.flink().replaceTaskManager();
    Wait.until(
        "the history is loaded",
        () -> {
          job.requireAlive();
          return job.restores() > 0 && !sliding.rows(Oracle.WINDOW).isEmpty();
        });

    String savepoint = job.stop(job.folder());
    Files.delete(job.folder().resolve("past-1.csv"));
    Files.delete(job.folder().resolve("past-2.csv"));
    Order.send(ORDERS.subList(30_000, 40_000), "history", 2);
    Order.sendEnd("history", 2);
    job.submit("--parallelism=2", "--savepointPath=" + savepoint);

    List<String> expected = new Oracle(ORDERS).sliding().rows();
    assertThat(expected.size(), is(greaterThan(1_000)));
    Rows.await(job, "sliding", expected, () -> sliding.rows(Oracle.WINDOW));
    assertThat(sliding.rows(List.of("partial")).contains("true"), is(false));
    assertThat(new Topic("history_aside").rows(List.of("origin")), is(empty()));
  }

  @Test
  public void aFiniteRunCountsEachSidesOthersAndATrimmedTopicIsRefused() throws Exception {
    Topic sliding = prepare("overlap", ", until: end");
    Order.send(ORDERS.subList(20_000, 40_000), "overlap", 2);
    String summary = job.run().succeed();
    Rows.requireSame("sliding", new Oracle(ORDERS).sliding().rows(), sliding.rows(Oracle.WINDOW));

    Servers.broker().trim("overlap", 0, 5_000);
    Child refused = job.run();
    assertThat(refused.exitStatus(), is(2));
    assertThat(refused.output(), containsString("further back than the topic reaches"));
    assertThat(summary, containsString("40,000 used + 10,000 filtered"));
  }

  /** The files hold the first 30,000 orders, shuffled. */
  private Topic prepare(String name, String kafka) throws Exception {
    job.named(name, 2).define(JOB.formatted(kafka, Instant.ofEpochMilli(UNTIL)));
    List<Order> past = new ArrayList<>(ORDERS.subList(0, 30_000));
    Collections.shuffle(past, new Random(1));
    write("past-1.csv", past.subList(0, 15_000));
    write("past-2.csv", past.subList(15_000, 30_000));
    Topic.create(name + "_aside");
    return Topic.create(name + "_sliding");
  }

  private void write(String file, List<Order> orders) throws IOException {
    List<String> lines = new ArrayList<>(List.of("ts,customer,amount"));
    orders.forEach(
        order -> lines.add(order.time() + "," + order.customer() + "," + order.amount()));
    Files.write(job.folder().resolve(file), lines);
  }
}
