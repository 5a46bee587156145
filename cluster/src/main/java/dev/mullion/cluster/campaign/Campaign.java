package dev.mullion.cluster.campaign;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.mullion.cluster.Broker;
import dev.mullion.cluster.Child;
import dev.mullion.cluster.Postgres;
import dev.mullion.cluster.audit.Evidence;
import dev.mullion.cluster.audit.Input;
import dev.mullion.cluster.audit.Outlet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;
import java.util.UUID;

/** One run: starts the servers and the job, injects the faults, and gathers the evidence. */
final class Campaign {
  private static final String BROKER_SETTINGS =
      """
      broker.session.timeout.ms=%d
      transaction.abort.timed.out.transaction.cleanup.interval.ms=1000
      """;

  /** A fault waits until the job's checkpoint is at most this far behind the input. */
  private static final Duration MOST_BEHIND = Duration.ofSeconds(30);

  /** Longer than the job waits before it corrects a row from before a crash. */
  private static final Duration STILL = Duration.ofSeconds(5);

  private static final int FAULTS_WORTH_AN_ARCHIVE = 20;

  private final Arguments arguments;
  private final JobFile job;
  private final ClassArchive brokerClasses;
  private final Rig rig;
  private final Deployment deployment;
  private final Feeder feeder;
  private final Watch watch;
  private final Injector injector;
  private final Collector collector;

  /** Starts everything but the JobManager. */
  Campaign(Arguments arguments, JobFile job, Evidence evidence, Path scratch) throws Exception {
    this.arguments = arguments;
    this.job = job;
    say("Starting the servers in " + job.folder());
    deployment = new Deployment(job, scratch, arguments);
    deployment.replenish();
    brokerClasses =
        new ClassArchive(Files.createDirectory(scratch.resolve("kafka")), Child.jarsOf("kafka"));
    String settings = BROKER_SETTINGS.formatted(arguments.patient(2).toMillis());
    String password = "secret-" + UUID.randomUUID();
    rig =
        new Rig(
            new Broker(job.folder().resolve("kafka"), "", settings, brokerClasses::jvmOptions),
            new Postgres(Files.createDirectory(job.folder().resolve("postgres")), password),
            password,
            new Receiver(evidence, job.outlets()));
    rig.broker().create(Input.TOPIC, Orders.PARTITIONS);
    for (Outlet outlet : job.outlets()) {
      if (outlet.medium() == Outlet.Medium.TOPIC || outlet.medium() == Outlet.Medium.TOPIC_ONCE) {
        rig.broker().create(outlet.name(), 2);
      }
    }
    feeder = new Feeder(rig.broker(), arguments.seed());
    watch =
        new Watch(
            deployment,
            rig.broker().admin(),
            arguments.patient(90),
            arguments.patient(1).dividedBy(5));
    injector = new Injector(rig, job, deployment, watch);
    collector = new Collector(rig, job, evidence);
  }

  void run() throws Exception {
    launch();
    List<Fault> faults = Fault.schedule(arguments.seed(), arguments.faults());
    for (int i = 0; i < faults.size(); i++) {
      strike(faults.get(i), (i + 1) + "/" + faults.size());
    }
    if (arguments.plant() != null) {
      awaitWorkInFlight(0);
      injector.plant(arguments.plant());
      say("Planted " + arguments.plant());
    }
    awaitWorkInFlight(0);
    drain();
  }

  private void launch() throws Exception {
    say("Launching a job of %d sinks".formatted(job.outlets().size()));
    job.write(rig, "earliest");
    deployment.startJobManager();
    awaitWatermarks();
    if (arguments.faults() >= FAULTS_WORTH_AN_ARCHIVE) {
      say("Archiving the servers' classes");
      for (Child writer : List.of(brokerClasses.write(), deployment.classes().write())) {
        writer.succeed();
      }
    }
    say("Sending events");
    feeder.start(arguments.patience());
    // Some stragglers must come even in a campaign of no faults.
    watch.awaitRecords(Orders.ORDERLY + 200);
  }

  /** Until a checkpoint holds each step's watermark, a restored step could take any straggler. */
  private void awaitWatermarks() throws Exception {
    watch.awaitRecords(Orders.ORDERLY);
    watch.awaitCheckpointAfter(System.currentTimeMillis());
  }

  private void strike(Fault fault, String number) throws Exception {
    Random random = new Random(fault.seed());
    int delay = random.nextInt(1_000);
    String when;
    if (fault.duringRecovery()) {
      watch.awaitSubmission();
      watch.until("the job has tasks", watch::hasTasks);
      Thread.sleep(delay);
      when = "during the recovery";
    } else {
      when = "with %d HTTP rows since the checkpoint".formatted(awaitWorkInFlight(delay));
    }
    say("Fault %s at event %d: %s, %s".formatted(number, feeder.sent(), fault.kind(), when));
    say("  " + injector.inject(fault.kind(), random));
  }

  /**
   * Waits until the job is over all faults, then for {@code delay} milliseconds, and then until it
   * has written rows that no complete checkpoint covers. Returns how many the receiver has of
   * those.
   */
  private int awaitWorkInFlight(int delay) throws Exception {
    watch.awaitCheckpointAfter(injector.healedAt());
    watch.awaitRecords(feeder.sent() - MOST_BEHIND.dividedBy(Orders.PACE));
    Thread.sleep(delay);
    int[] rows = {0};
    watch.until(
        "the job writes rows",
        () -> {
          rows[0] = rig.receiver().rowsSince(watch.lastCheckpoint());
          return rows[0] > 0;
        });
    return rows[0];
  }

  /** Leaves the job running, so that a row counts only if no stop was needed to bring it out. */
  private void drain() throws Exception {
    say("Closing every window, and waiting until the sinks stand still");
    feeder.finish();
    watch.awaitRecords(feeder.sent());
    watch.awaitCheckpointAfter(System.currentTimeMillis());
    long[] rows = {collector.collect()};
    watch.until(
        "the sinks stand still",
        () -> {
          watch.awaitCheckpointAfter(System.currentTimeMillis() + STILL.toMillis());
          long before = rows[0];
          rows[0] = collector.collect();
          return rows[0] == before;
        });
  }

  /** With the time of day, as the servers' logs have it. */
  private void say(String text) throws IOException {
    String line = "%tT.%<tL %s".formatted(LocalTime.now(ZoneId.systemDefault()), text);
    System.out.println(line);
    Files.write(job.folder().resolve(CampaignMain.LOG), List.of(line), CREATE, APPEND);
  }
}
