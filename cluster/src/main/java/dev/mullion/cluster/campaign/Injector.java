package dev.mullion.cluster.campaign;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mullion.cluster.Child;
import dev.mullion.cluster.audit.Outlet;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.apache.commons.io.FileUtils;

/** Does the harm. Each method returns once what it stopped has been started again. */
final class Injector {
  /** Longer than the timeout of the exactly-once sink's transactions, which is Kafka's default. */
  private static final Duration OUTAGE = Duration.ofSeconds(65);

  private final Rig rig;
  private final JobFile job;
  private final Deployment deployment;
  private final Watch watch;
  private long hangsUntil;

  Injector(Rig rig, JobFile job, Deployment deployment, Watch watch) {
    this.rig = rig;
    this.job = job;
    this.deployment = deployment;
    this.watch = watch;
  }

  /** Returns what it did. */
  String inject(Fault.Kind kind, Random random) throws Exception {
    return switch (kind) {
      case KILL_TASK_MANAGER -> killTaskManager(victim(random));
      case PAUSE_TASK_MANAGER -> pauseTaskManager(victim(random), random);
      case KILL_JOB_MANAGER -> killJobManager();
      case RESTART_BROKER -> restartBroker(Duration.ZERO);
      case RESTART_DATABASE -> restartDatabase(between(random, 500, 2_000));
      case HANG_SINK -> hangSink(random);
      case RESCALE -> rescale();
      case JOB_OUTAGE -> killJob(OUTAGE);
      case BROKER_OUTAGE -> restartBroker(OUTAGE);
    };
  }

  void plant(Plant plant) throws Exception {
    switch (plant) {
      case LOST_ROWS -> rig.receiver().loseRowsFor(Duration.ofSeconds(3));
      case SKIPPED_INPUT -> startAnew("latest");
      case REPEATED_INPUT -> startAnew("earliest");
      case LOST_JOURNAL -> {
        killAll(deployment.busyTaskManagers());
        FileUtils.forceDelete(deployment.checkpoints().resolve("mullion-journal").toFile());
        deployment.startJobManager();
      }
    }
  }

  /** The moment from which nothing stands in the job's way, in epoch milliseconds. */
  long healedAt() {
    return Math.max(hangsUntil, System.currentTimeMillis());
  }

  private void startAnew(String start) throws Exception {
    killAll(deployment.busyTaskManagers());
    job.write(rig, start);
    deployment.startJobManager("--fresh");
  }

  private void killAll(List<String> taskManagers) throws IOException {
    taskManagers.forEach(deployment::killTaskManager);
    deployment.killJobManager();
    deployment.replenish();
  }

  private String victim(Random random) throws Exception {
    List<String> busy = deployment.busyTaskManagers();
    return busy.get((int) (random.nextDouble() * busy.size()));
  }

  private String killTaskManager(String name) throws Exception {
    deployment.killTaskManager(name);
    deployment.replenish();
    return "killed " + name;
  }

  /** After a long pause its tasks wake up beside their successors, and write what they held. */
  private String pauseTaskManager(String name, Random random) throws Exception {
    boolean isLong = random.nextBoolean();
    Duration length =
        between(random, 1_000, 3_000).plus(isLong ? deployment.heartbeatTimeout() : Duration.ZERO);
    Child process = deployment.taskManager(name);
    process.pause();
    Thread.sleep(length.toMillis());
    process.resume();
    return "paused " + name + " for " + seconds(length);
  }

  private String killJobManager() throws Exception {
    deployment.killJobManager();
    deployment.startJobManager();
    return "killed the JobManager";
  }

  /** Leaves nothing that could end an open transaction before the broker aborts it. */
  private String killJob(Duration length) throws Exception {
    List<String> busy = deployment.busyTaskManagers();
    watch.lookOutForATransaction();
    killAll(busy);
    int open = watch.openTransactions();
    Thread.sleep(length.toMillis());
    deployment.startJobManager();
    return "killed the whole job for %s, with %d transactions open"
        .formatted(seconds(length), open);
  }

  private String restartBroker(Duration away) throws Exception {
    if (!away.isZero()) {
      watch.lookOutForATransaction();
    }
    rig.broker().crash();
    Thread.sleep(away.toMillis());
    rig.broker().restart();
    return "killed the broker" + (away.isZero() ? "" : " for " + seconds(away));
  }

  private String restartDatabase(Duration away) throws Exception {
    rig.database().crash();
    Thread.sleep(away.toMillis());
    rig.database().start();
    return "crashed the database for " + seconds(away);
  }

  /** The receiver and the tables go on hanging after this returns, so another fault may join in. */
  private String hangSink(Random random) throws Exception {
    Duration length = between(random, 2_000, 5_000);
    hangsUntil = System.currentTimeMillis() + length.toMillis();
    switch (random.nextInt(3)) {
      case 0 -> {
        rig.receiver().hangFor(length);
        return "hung the HTTP receiver for " + seconds(length);
      }
      case 1 -> {
        new Thread(() -> lockTables(length)).start();
        return "locked the tables for " + seconds(length);
      }
      default -> {
        rig.broker().process().pause();
        Thread.sleep(length.toMillis());
        rig.broker().process().resume();
        return "paused the broker for " + seconds(length);
      }
    }
  }

  private void lockTables(Duration length) {
    String tables =
        job.outlets().stream()
            .filter(outlet -> outlet.medium() == Outlet.Medium.TABLE)
            .map(Outlet::name)
            .collect(joining(", "));
    try {
      rig.database()
          .execute(
              "BEGIN; LOCK TABLE %s; SELECT pg_sleep(%d / 1000.0); COMMIT"
                  .formatted(tables, length.toMillis()));
    } catch (SQLException e) {
      // As when the next fault crashes the database.
      System.out.println("The lock on the tables ended early: " + e.getMessage());
    }
  }

  private String rescale() throws Exception {
    JsonNode outcome = watch.stop();
    // Flink gives up a savepoint if a task restarts or happens to finish during it.
    for (int retry = 0; retry < 2 && !outcome.has("location"); retry++) {
      watch.awaitCheckpointAfter(System.currentTimeMillis());
      outcome = watch.stop();
    }
    if (!outcome.has("location")) {
      throw new JobStuckException("the job takes no savepoint: " + outcome);
    }
    deployment.killJobManager();
    int parallelism = deployment.rescale();
    deployment.startJobManager();
    deployment.replenish();
    return "stopped with a savepoint, and resumed at parallelism " + parallelism;
  }

  private static Duration between(Random random, int leastMillis, int mostMillis) {
    return Duration.ofMillis(random.nextInt(leastMillis, mostMillis));
  }

  private static String seconds(Duration length) {
    return "%.1f s".formatted(length.toMillis() / 1000.0);
  }
}
