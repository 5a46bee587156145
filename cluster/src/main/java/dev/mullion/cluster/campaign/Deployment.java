package dev.mullion.cluster.campaign;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mullion.cluster.Child;
import dev.mullion.cluster.FlinkSite;
import dev.mullion.cluster.Ports;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The job's Flink processes, in application mode. Each JobManager runs the same command, which
 * finds the newest checkpoint. A TaskManager has one slot, so the job always spans several.
 */
final class Deployment {
  private static final int LOW_PARALLELISM = 2;
  private static final int HIGH_PARALLELISM = 3;

  private static final String SETTINGS =
      """
      taskmanager.numberOfTaskSlots: 1
      taskmanager.slot.timeout: %2$d ms
      taskmanager.registration.timeout: 1 h
      heartbeat.interval: 800
      heartbeat.timeout: %1$d
      heartbeat.rpc-failure-threshold: 1
      cluster.registration.max-timeout: 1000
      cluster.registration.error-delay: 300
      cluster.registration.refused-registration-delay: 300
      restart-strategy.type: fixed-delay
      restart-strategy.fixed-delay.attempts: 1000000
      restart-strategy.fixed-delay.delay: 500 ms
      execution.checkpointing.min-pause: %3$d ms
      pekko.ask.timeout: 1 min
      execution.attached: true
      execution.buffer-timeout: 0
      state.storage.fs.memory-threshold: 256 kb
      web.refresh-interval: 100
      """;

  private final FlinkSite site;
  private final JobFile job;
  private final Arguments arguments;
  private final ClassArchive classes;
  private final Map<String, Child> taskManagers = new TreeMap<>();
  private @Nullable Child jobManager;
  private int jobManagersStarted;
  private int taskManagersStarted;
  private int parallelism = LOW_PARALLELISM;

  /** Starts nothing yet. What goes into {@code scratch} is large, and tells nothing afterwards. */
  Deployment(JobFile job, Path scratch, Arguments arguments) throws IOException {
    this.job = job;
    this.arguments = arguments;
    String settings =
        SETTINGS.formatted(
            heartbeatTimeout().toMillis(),
            arguments.patient(2).toMillis(),
            arguments.patient(1).toMillis());
    site = new FlinkSite(job.folder().resolve("flink"), Ports.free(), settings);
    // A copy, so that a build during the campaign does not change the job.
    Path jobJar =
        Files.copy(
            Child.HOME.resolve("runners/flink/target/mullion-job.jar"),
            scratch.resolve("mullion-job.jar"));
    // On the class path, as in Flink's lib folder, the job's classes can be archived too.
    String classPath = Child.jarsOf("flink") + File.pathSeparator + jobJar;
    classes = new ClassArchive(Files.createDirectory(scratch.resolve("flink")), classPath);
  }

  FlinkSite site() {
    return site;
  }

  /** Long, since a TaskManager hardly answers while its tasks start. A kill is noticed sooner. */
  Duration heartbeatTimeout() {
    return arguments.patient(15);
  }

  Duration checkpointInterval() {
    return arguments.patient(2);
  }

  Path checkpoints() {
    return job.folder().resolve("checkpoints");
  }

  /** Changes the parallelism of the next JobManager's job, and returns it. */
  int rescale() {
    parallelism = parallelism == LOW_PARALLELISM ? HIGH_PARALLELISM : LOW_PARALLELISM;
    return parallelism;
  }

  void startJobManager(String... moreOptions) throws IOException {
    List<String> entryPoint =
        new ArrayList<>(
            List.of(
                "org.apache.flink.container.entrypoint.StandaloneApplicationClusterEntryPoint",
                "--job-classname",
                "dev.mullion.flink.JobJarMain",
                "--",
                "run",
                job.path().toString(),
                "--parallelism=" + parallelism,
                "--stateBackendStoragePath=" + checkpoints(),
                "--checkpointingInterval=" + checkpointInterval().toMillis(),
                // These save processor time in a job of hundreds of operators.
                "--disableMetrics=true",
                "--maxBundleTimeMills=" + 250 * arguments.patience(),
                "--autoWatermarkInterval=" + 200 * arguments.patience()));
    entryPoint.addAll(List.of(moreOptions));
    jobManager = launch("jobmanager-" + ++jobManagersStarted, entryPoint);
  }

  void killJobManager() {
    if (jobManager != null) {
      jobManager.close();
      jobManager = null;
    }
  }

  /** Starts TaskManagers until the job has enough, and one to spare. */
  void replenish() throws IOException {
    while (taskManagers.size() <= parallelism) {
      String name = "taskmanager-" + ++taskManagersStarted;
      List<String> entryPoint = new ArrayList<>(FlinkSite.TASK_MANAGER);
      entryPoint.add("-Dtaskmanager.resource-id=" + name);
      taskManagers.put(name, launch(name, entryPoint));
    }
  }

  /** The names of those that run the job, or of all while none does. */
  List<String> busyTaskManagers() throws IOException, InterruptedException {
    List<String> busy = new ArrayList<>();
    for (JsonNode each : site.get("/taskmanagers").path("taskmanagers")) {
      if (each.path("freeSlots").asInt() == 0) {
        busy.add(each.path("id").asText());
      }
    }
    List<String> alive = List.copyOf(taskManagers.keySet());
    return alive.stream().anyMatch(busy::contains)
        ? alive.stream().filter(busy::contains).toList()
        : alive;
  }

  Child taskManager(String name) {
    return requireNonNull(taskManagers.get(name), name);
  }

  void killTaskManager(String name) {
    taskManager(name).close();
    taskManagers.remove(name);
  }

  ClassArchive classes() {
    return classes;
  }

  /** Throws if a process has ended that nobody killed. */
  void requireAlive() {
    List<Child> all = new ArrayList<>(taskManagers.values());
    if (jobManager != null) {
      all.add(jobManager);
    }
    for (Child process : all) {
      if (!process.isAlive()) {
        throw new JobStuckException("a process has ended by itself; see " + process.log());
      }
    }
  }

  private Child launch(String name, List<String> entryPoint) throws IOException {
    List<String> java = Child.javaOn(classes.classPath());
    java.addAll(classes.jvmOptions());
    // Room to start in, so that loading classes causes no full collection.
    java.addAll(List.of("-Xms400m", "-XX:MetaspaceSize=256m"));
    // Flink's pekko.startup-timeout does not lengthen this limit of ten seconds.
    java.add("-Dpekko.remote.classic.startup-timeout=120s");
    return site.launch(name, java, entryPoint);
  }
}
