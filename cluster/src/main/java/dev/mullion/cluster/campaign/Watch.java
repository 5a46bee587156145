package dev.mullion.cluster.campaign;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.stream.StreamSupport;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;

/** Follows the job from outside, and gives up with the cause as soon as waiting is in vain. */
final class Watch {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String GROUP = "campaign";

  /** More than any one fault causes, once it is over. */
  private static final int MOST_FAILURES = 6;

  /** The JobManager copies its whole graph to answer. */
  private static final int POLLS_FOR_A_LOOK_AT_FAILURES = 30;

  private final Deployment deployment;
  private final Admin admin;
  private final Duration limit;
  private final Duration poll;

  Watch(Deployment deployment, Admin admin, Duration limit, Duration poll) {
    this.poll = poll;
    this.deployment = deployment;
    this.admin = admin;
    this.limit = limit;
  }

  /** Asks until the answer is yes. A server that cannot be reached counts as no. */
  void until(String what, Callable<Boolean> condition) throws Exception {
    Instant start = Instant.now();
    for (int polls = 1; !holds(condition); polls++) {
      deployment.requireAlive();
      if (Instant.now().isAfter(start.plus(limit))) {
        throw stuck("waited %d s in vain until %s".formatted(limit.toSeconds(), what));
      }
      if (polls % POLLS_FOR_A_LOOK_AT_FAILURES == 0
          && holds(() -> failuresSince(start) > MOST_FAILURES)) {
        throw stuck("the job fails over and over");
      }
      Thread.sleep(poll.toMillis());
    }
  }

  /** Waits until the launch is over, though no task may run yet. */
  void awaitSubmission() throws Exception {
    until(
        "the job is submitted",
        () -> !job("/status").path("status").asText().equals("INITIALIZING"));
  }

  /** Waits for a checkpoint that began after {@code epochMillis}. */
  void awaitCheckpointAfter(long epochMillis) throws Exception {
    until("a checkpoint is complete", () -> lastCheckpoint() > epochMillis);
  }

  /** Waits until a checkpoint has passed so many records of the input. */
  void awaitRecords(long count) throws Exception {
    until(
        "a checkpoint has passed " + count + " records",
        () ->
            admin
                    .listConsumerGroupOffsets(GROUP)
                    .partitionsToOffsetAndMetadata()
                    .get()
                    .values()
                    .stream()
                    .mapToLong(OffsetAndMetadata::offset)
                    .sum()
                >= count);
  }

  /** When the newest complete checkpoint of this JobManager began, in epoch milliseconds. */
  long lastCheckpoint() throws IOException, InterruptedException {
    return job("/checkpoints").at("/latest/completed/trigger_timestamp").asLong();
  }

  /** Whether some task is restoring its state, or past that. */
  boolean hasTasks() throws IOException, InterruptedException {
    JsonNode tasks = deployment.site().get("/jobs/overview").at("/jobs/0/tasks");
    return tasks.path("initializing").asInt() + tasks.path("running").asInt() > 0;
  }

  /** Returns at once when a sink has a transaction open, or after a while if none is seen. */
  void lookOutForATransaction() throws Exception {
    Instant deadline = Instant.now().plus(deployment.checkpointInterval().multipliedBy(2));
    while (openTransactions() == 0 && Instant.now().isBefore(deadline)) {
      Thread.sleep(2);
    }
  }

  int openTransactions() throws Exception {
    ListTransactionsOptions open =
        new ListTransactionsOptions().filterStates(List.of(TransactionState.ONGOING));
    return admin.listTransactions(open).all().get().size();
  }

  /** Stops the job with a savepoint where the next launch finds it, and returns how that went. */
  JsonNode stop() throws Exception {
    String job = jobPath();
    String request =
        JSON.writeValueAsString(
            Map.of("targetDirectory", deployment.checkpoints().toUri() + "savepoints"));
    JsonNode trigger = JSON.readTree(deployment.site().request("POST", job + "/stop", request));
    String path = job + "/savepoints/" + trigger.path("request-id").asText();
    // The JobManager ends once it has told the outcome, so there is no asking twice.
    JsonNode[] answer = {JSON.missingNode()};
    until(
        "the savepoint is taken",
        () -> {
          answer[0] = deployment.site().get(path);
          return answer[0].hasNonNull("operation");
        });
    return answer[0].path("operation");
  }

  private long failuresSince(Instant start) throws IOException, InterruptedException {
    return StreamSupport.stream(
            job("/exceptions").at("/exceptionHistory/entries").spliterator(), false)
        .filter(failure -> failure.path("timestamp").asLong() > start.toEpochMilli())
        .count();
  }

  private static boolean holds(Callable<Boolean> condition) throws Exception {
    try {
      return condition.call();
    } catch (IOException | ExecutionException unreachable) {
      return false;
    }
  }

  private JobStuckException stuck(String what) throws InterruptedException {
    try {
      JsonNode failure = job("/exceptions").at("/exceptionHistory/entries/0");
      return new JobStuckException(
          "%s\nThe job is %s, and its checkpoints are %s.\nIts last failure: %s"
              .formatted(
                  what,
                  job("/status").path("status").asText(),
                  job("/checkpoints").path("counts"),
                  failure
                      .path("stacktrace")
                      .asText("none")
                      .lines()
                      .filter(line -> !line.startsWith("\t"))
                      .distinct()
                      .collect(joining("\n  "))));
    } catch (IOException e) {
      return new JobStuckException(what + "\nThe JobManager does not answer: " + e);
    }
  }

  private JsonNode job(String path) throws IOException, InterruptedException {
    return deployment.site().get(jobPath() + path);
  }

  private String jobPath() throws IOException, InterruptedException {
    JsonNode id = deployment.site().get("/jobs").at("/jobs/0/id");
    if (id.isMissingNode()) {
      throw new IOException("the JobManager has no job yet");
    }
    return "/jobs/" + id.asText();
  }
}
